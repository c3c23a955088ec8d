property keeper_stays { always(this.keeper == prev(this.keeper)); }
property ether_stays { always(BALANCE(this) >= prev(BALANCE(this))); }
property limit_stays { always(this.limit == 7); }
