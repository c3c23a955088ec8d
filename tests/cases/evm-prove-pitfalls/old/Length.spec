property short { always(this.items.length <= 10); }
property fee_stays { always(this.fee == 3); }
