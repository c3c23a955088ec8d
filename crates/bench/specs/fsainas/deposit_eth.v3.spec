// Here withdraw names another payee, and accepts every amount up to the balance: what is open is who receives it.
property always_depletable {
    always(FUNCTION == this.withdraw(uint256) && msg.sender == tx.origin && !HAS_CODE(msg.sender)
        && this.withdraw(uint256)[0] == prev(BALANCE(this)) ==> PAID(this, msg.sender) == prev(BALANCE(this)));
}
