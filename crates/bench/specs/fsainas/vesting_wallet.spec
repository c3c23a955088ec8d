// There is a releasable amount only where the getter returns one.

property rel_le_bal { always(SUCCEEDS(this.releasable()) ==> this.releasable() <= BALANCE(this)); }
property exp_all_rel {
    always(now > this.start + this.duration && SUCCEEDS(this.releasable()) ==> this.releasable() == BALANCE(this));
}
property no_start_no_rel { always(now < this.start && SUCCEEDS(this.releasable()) ==> this.releasable() == 0); }

// To receive is read as to end up richer: otherwise the two would say the same.
property release_rel {
    always(FUNCTION == this.release()
        ==> BALANCE(this.beneficiary) == prev(BALANCE(this.beneficiary)) + prev(this.releasable()));
}
property ext_release_rel {
    always(FUNCTION == this.release() && !HAS_CODE(this.beneficiary)
        ==> BALANCE(this.beneficiary) == prev(BALANCE(this.beneficiary)) + prev(this.releasable()));
}

property benef_only_recv { forall a: address. always(PAID(this, a) > 0 ==> a == this.beneficiary); }

// A constant rate exists just if any two stretches, in which only time passes, have the same slope.
property rel_grows_linear {
    forall r1: uint256, t1: uint256, gain: int256, span: uint256, r2: uint256, t2: uint256. always(
        once(((!CALLED && BALANCE(this) == prev(BALANCE(this)))
                since (now == t1 && SUCCEEDS(this.releasable()) && this.releasable() == r1))
            && SUCCEEDS(this.releasable()) && this.releasable() == r1 + gain && now == t1 + span)
        && ((!CALLED && BALANCE(this) == prev(BALANCE(this)))
                since (now == t2 && SUCCEEDS(this.releasable()) && this.releasable() == r2))
        && t1 >= this.start && t2 >= this.start && now <= this.start + this.duration && SUCCEEDS(this.releasable())
        ==> (this.releasable() - r2) * span == gain * (now - t2));
}

property rel_strict_incr {
    forall earlier: uint256, time: uint256. always(
        ((BALANCE(this) == prev(BALANCE(this)) && this.released == prev(this.released))
            since (now == time && SUCCEEDS(this.releasable()) && this.releasable() == earlier))
        && this.start < time && time < now && now < this.start + this.duration && SUCCEEDS(this.releasable())
        ==> this.releasable() > earlier);
}
