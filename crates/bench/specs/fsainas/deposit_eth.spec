// Asking for the whole balance is the way to receive it, wherever withdraw pays its sender.
property always_depletable {
    this.withdraw(uint256) must succeed if
        msg.value == 0 && msg.sender == tx.origin && !HAS_CODE(msg.sender) && this.withdraw(uint256)[0] == BALANCE(this);
}

property wd_contract_bal {
    always(FUNCTION == this.withdraw(uint256) ==> BALANCE(this) == prev(BALANCE(this)) - this.withdraw(uint256)[0]);
}

// The contract's own count, unlike a running total, includes withdrawals during calls back.
property wd_leq_init_bal { always(this.sent <= this.initial_deposit); }

property wd_not_revert { this.withdraw(uint256) must succeed if msg.value == 0 && this.withdraw(uint256)[0] <= BALANCE(this); }
property wd_sender_rcv {
    always(FUNCTION == this.withdraw(uint256) ==> BALANCE(msg.sender) == prev(BALANCE(msg.sender)) + this.withdraw(uint256)[0]);
}
property wd_sender_rcv_EOA {
    always(FUNCTION == this.withdraw(uint256) && msg.sender == tx.origin && !HAS_CODE(msg.sender)
        ==> BALANCE(msg.sender) == prev(BALANCE(msg.sender)) + this.withdraw(uint256)[0]);
}
