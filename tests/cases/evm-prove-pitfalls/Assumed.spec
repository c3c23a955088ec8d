assume this.level <= 4;

property below_five { always(this.level < 5); }
property below_four { always(this.level < 4); }
property wrongly_hinted { always(this.level != 2); this.level == 0; }
