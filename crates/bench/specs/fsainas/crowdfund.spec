property bal_decr_onlyif_wd_reclaim {
    always(block.number > this.end_donate && BALANCE(this) < prev(BALANCE(this))
        ==> FUNCTION == this.withdraw() || FUNCTION == this.reclaim());
}
property donate_not_revert { this.donate() must succeed if block.number <= this.end_donate; }
property donate_not_revert_overflow {
    this.donate() must succeed if block.number <= this.end_donate && this.donors[msg.sender] + msg.value <= type(uint256).max;
}
property no_donate_after_deadline { this.donate() reverts if block.number > this.end_donate; }
property no_receive_after_deadline { always(block.number > this.end_donate ==> BALANCE(this) <= prev(BALANCE(this))); }
property no_wd_if_no_goal { this.withdraw() reverts if BALANCE(this) < this.goal; }
property owner_only_recv { forall a: address. always(PAID(this, a) > 0 ==> a == this.owner); }
property reclaim_not_revert {
    this.reclaim() must succeed if
        msg.value == 0 && BALANCE(this) < this.goal && block.number > this.end_donate && this.donors[msg.sender] > 0;
}
property wd_not_revert {
    this.withdraw() must succeed if msg.value == 0 && BALANCE(this) >= this.goal && block.number > this.end_donate;
}
property wd_not_revert_EOA {
    this.withdraw() must succeed if
        msg.value == 0 && BALANCE(this) >= this.goal && block.number > this.end_donate && !HAS_CODE(this.owner);
}
