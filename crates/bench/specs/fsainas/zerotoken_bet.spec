// this.balance is the contract's variable of that name, which counts tokens.

property cb_gte0 { always(this.balance >= 0); }
property cb_lte2 { always(this.balance <= 2); }
property ab_gte0 { always(this.balance_a >= 0); }
property ab_lte2 { always(this.balance_a <= 2); }
property bb_gte0 { always(this.balance_b >= 0); }
property bb_lte2 { always(this.balance_b <= 2); }

// Only B can deposit, so B has joined once anyone has.
property candep {
    this.deposit() must succeed if msg.value == 0 && msg.sender == this.b
        && block.number <= this.timeout_block && this.balance_b >= 1 && !once(FUNCTION == this.deposit());
}
property cannotdep {
    this.deposit() reverts if msg.sender == this.b && (this.balance_b < 1 || once(FUNCTION == this.deposit()));
}
