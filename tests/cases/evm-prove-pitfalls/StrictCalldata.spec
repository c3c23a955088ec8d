property never_short { always(this.size >= 36); }
property never_dirty { always(this.word <= 255); }
property never_long { always(this.size == 36); }
