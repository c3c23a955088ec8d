property solvent { always(SUM(this.credit) <= BALANCE(this)); }
property pays_the_credit { always(FUNCTION == this.withdraw() ==> PAID(this, msg.sender) == prev(this.credit[msg.sender])); }
property only_withdraw_pays { always(PAID(this) > 0 ==> FUNCTION == this.withdraw()); }
property leaves_no_credit { always(FUNCTION == this.withdraw() ==> this.credit[msg.sender] == 0); }
property anyone_can_withdraw { this.withdraw() must succeed if msg.value == 0; }
property plain_accounts_can_withdraw {
    this.withdraw() must succeed if msg.value == 0 && !HAS_CODE(msg.sender) && msg.sender > 0xffff;
}
