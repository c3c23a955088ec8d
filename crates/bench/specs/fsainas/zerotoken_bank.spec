// Left out, always_wd_all_many: it asks that some sequence of transactions exists, from every state.
// Left out, frontrun_one: it compares two runs.
// Left out, frontrun_many: it compares two runs.

property dep_inc_snd_bal {
    always(FUNCTION == this.deposit(uint256)
        ==> this.balances[msg.sender] == prev(this.balances[msg.sender]) + this.deposit(uint256)[0]);
}
property wd_dec_snd_bal {
    always(FUNCTION == this.withdraw(uint256)
        ==> this.balances[msg.sender] == prev(this.balances[msg.sender]) - this.withdraw(uint256)[0]);
}
property dep_not_revert { this.deposit(uint256) must succeed if msg.value == 0; }
property wd_not_revert {
    this.withdraw(uint256) must succeed if
        msg.value == 0 && this.withdraw(uint256)[0] > 0 && this.withdraw(uint256)[0] <= this.balances[msg.sender];
}
property bal_inc_onlyif_dep {
    forall a: address. always(this.balances[a] > prev(this.balances[a])
        ==> FUNCTION == this.deposit(uint256) && msg.sender == a);
}
property bal_dec_onlyif_wd {
    forall a: address. always(this.balances[a] < prev(this.balances[a])
        ==> FUNCTION == this.withdraw(uint256) && msg.sender == a);
}
property cbal_nonneg { always(this.contract_balance >= 0); }
property bal_nonneg { forall a: address. always(this.balances[a] >= 0); }
property always_bal_to_max {
    this.deposit(uint256) must succeed if
        msg.value == 0 && this.deposit(uint256)[0] > 0
        && this.balances[msg.sender] + this.deposit(uint256)[0] == type(uint256).max;
}

// In every version, if any deposit above zero succeeds then a deposit of one does.
property always_bal_inc { this.deposit(uint256) must succeed if msg.value == 0 && this.deposit(uint256)[0] == 1; }

property cbal_ge_bal { forall a: address. always(this.contract_balance >= this.balances[a]); }
property cbal_eq_sum_bal { always(this.contract_balance == SUM(this.balances)); }
property bal_sum_dep_wd {
    forall a: address. always(this.balances[a]
        == SUM(FUNCTION == this.deposit(uint256) && msg.sender == a ? this.deposit(uint256)[0] : 0)
        - SUM(FUNCTION == this.withdraw(uint256) && msg.sender == a ? this.withdraw(uint256)[0] : 0));
}
property always_wd_all_one {
    this.withdraw(uint256) must succeed if
        msg.value == 0 && this.balances[msg.sender] > 0 && this.withdraw(uint256)[0] == this.balances[msg.sender];
}
property sum_wd_le_sum_dep {
    forall a: address. always(SUM(FUNCTION == this.withdraw(uint256) && msg.sender == a ? this.withdraw(uint256)[0] : 0)
        <= SUM(FUNCTION == this.deposit(uint256) && msg.sender == a ? this.deposit(uint256)[0] : 0));
}
