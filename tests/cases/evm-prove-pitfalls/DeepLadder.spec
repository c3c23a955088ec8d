property never_on_top { always(this.rung != 40); }
property never_past_top { always(this.rung <= 40); }
property counts_climbs { always(this.rung == SUM(FUNCTION == this.climb() ? 1 : 0)); }
property can_start { reachable(this.rung == 3); }
property can_overshoot { reachable(this.rung == 41); }
