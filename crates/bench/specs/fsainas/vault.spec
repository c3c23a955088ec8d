// Left out, okey_rkey_private_wd: it speaks of the future of fair runs.
// Left out, rkey_no_wd: it asks for a strategy against all other actors.

// One call follows another at once if no transaction lies between them. Time may pass, and ether may be forced in.

property canc_revert { this.cancel() reverts unless msg.sender == this.recovery; }
property fin_canc_twice {
    always(FUNCTION == this.finalize() || FUNCTION == this.cancel()
        ==> !prev(!CALLED since (FUNCTION == this.finalize() || FUNCTION == this.cancel())));
}
property okey_neq_rkey { always(this.owner != this.recovery); }
property wd_fin_before {
    forall asked: uint256. always(FUNCTION == this.finalize()
        && prev(!CALLED since (FUNCTION == this.withdraw(address,uint256) && block.number == asked))
        ==> block.number >= asked + this.wait_time);
}
property wd_fin_before_interleave {
    forall asked: uint256. always(FUNCTION == this.finalize()
        && once(FUNCTION == this.withdraw(address,uint256) && block.number == asked)
        ==> block.number >= asked + this.wait_time);
}
property wd_fin_revert {
    always(FUNCTION == this.withdraw(address,uint256) || FUNCTION == this.finalize() ==> msg.sender == prev(this.owner));
}
property wd_twice {
    always(FUNCTION == this.withdraw(address,uint256) ==> !prev(!CALLED since FUNCTION == this.withdraw(address,uint256)));
}
