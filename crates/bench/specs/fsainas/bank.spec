property deposit_contract_balance {
    always(FUNCTION == this.deposit() ==> BALANCE(this) == prev(BALANCE(this)) + msg.value);
}
property deposit_not_revert { this.deposit() must succeed if msg.value <= BALANCE(msg.sender); }
property deposit_revert_if_low_eth { this.deposit() reverts if msg.value > BALANCE(msg.sender); }
property deposit_user_balance {
    always(FUNCTION == this.deposit() ==> this.balances[msg.sender] == prev(this.balances[msg.sender]) + msg.value);
}
property user_balance_inc_onlyif_deposit {
    forall a: address. always(this.balances[a] > prev(this.balances[a]) ==> FUNCTION == this.deposit() && msg.sender == a);
}
property user_balance_dec_onlyif_withdraw {
    forall a: address. always(this.balances[a] < prev(this.balances[a])
        ==> FUNCTION == this.withdraw(uint256) && msg.sender == a);
}
property withdraw_contract_balance {
    always(FUNCTION == this.withdraw(uint256) ==> BALANCE(this) == prev(BALANCE(this)) - this.withdraw(uint256)[0]);
}
property withdraw_not_revert {
    this.withdraw(uint256) must succeed if
        msg.value == 0 && this.withdraw(uint256)[0] > 0 && this.withdraw(uint256)[0] <= this.balances[msg.sender];
}
property withdraw_revert {
    this.withdraw(uint256) reverts if this.withdraw(uint256)[0] == 0 || this.withdraw(uint256)[0] > this.balances[msg.sender];
}
property withdraw_sender_rcv {
    always(FUNCTION == this.withdraw(uint256) ==> BALANCE(msg.sender) == prev(BALANCE(msg.sender)) + this.withdraw(uint256)[0]);
}
property withdraw_sender_rcv_EOA {
    always(FUNCTION == this.withdraw(uint256) && msg.sender == tx.origin && !HAS_CODE(msg.sender)
        ==> BALANCE(msg.sender) == prev(BALANCE(msg.sender)) + this.withdraw(uint256)[0]);
}
property withdraw_user_balance {
    always(FUNCTION == this.withdraw(uint256)
        ==> this.balances[msg.sender] == prev(this.balances[msg.sender]) - this.withdraw(uint256)[0]);
}
