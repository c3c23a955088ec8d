// ERC-20. A call may refuse by reverting or by returning false. Other functions may mint, burn and set allowances, if they
// announce it. Tokens that take fees, rebase, pause or call hooks fail some of these.

property supply_is_sum_of_balances { always(this.totalSupply() == SUM(this.balanceOf)); }

property transfer_moves_the_amount {
    forall a: address. always(FUNCTION == this.transfer(address,uint256)
        ==> this.balanceOf(a) - prev(this.balanceOf(a)) == (this.transfer(address,uint256).result
            ? (a == this.transfer(address,uint256)[0] ? this.transfer(address,uint256)[1] : 0)
                - (a == msg.sender ? this.transfer(address,uint256)[1] : 0)
            : 0));
}

property transfer_needs_the_balance {
    always(FUNCTION == this.transfer(address,uint256) && this.transfer(address,uint256).result
        ==> this.transfer(address,uint256)[1] <= prev(this.balanceOf(msg.sender)));
}

property transfer_is_announced {
    always(FUNCTION == this.transfer(address,uint256) && this.transfer(address,uint256).result
        ==> this.Transfer(msg.sender, this.transfer(address,uint256)[0], this.transfer(address,uint256)[1]));
}

// Implementations differ on address zero.
property holder_can_transfer {
    this.transfer(address,uint256) must succeed if msg.value == 0 && msg.sender != 0 && this.transfer(address,uint256)[0] != 0
        && this.transfer(address,uint256)[1] <= this.balanceOf(msg.sender);
}

property transfer_from_moves_the_amount {
    forall a: address. always(FUNCTION == this.transferFrom(address,address,uint256)
        ==> this.balanceOf(a) - prev(this.balanceOf(a)) == (this.transferFrom(address,address,uint256).result
            ? (a == this.transferFrom(address,address,uint256)[1] ? this.transferFrom(address,address,uint256)[2] : 0)
                - (a == this.transferFrom(address,address,uint256)[0] ? this.transferFrom(address,address,uint256)[2] : 0)
            : 0));
}

property transfer_from_needs_the_balance {
    always(FUNCTION == this.transferFrom(address,address,uint256) && this.transferFrom(address,address,uint256).result
        ==> this.transferFrom(address,address,uint256)[2] <= prev(this.balanceOf(this.transferFrom(address,address,uint256)[0])));
}

// The largest allowance may stand for an endless one, and holders may need none for their own tokens.
property transfer_from_spends_the_allowance {
    forall holder: address. always(FUNCTION == this.transferFrom(address,address,uint256)
        && this.transferFrom(address,address,uint256).result && holder == this.transferFrom(address,address,uint256)[0]
        ==> this.allowance(holder, msg.sender)
                == prev(this.allowance(holder, msg.sender)) - this.transferFrom(address,address,uint256)[2]
            || (this.allowance(holder, msg.sender) == prev(this.allowance(holder, msg.sender))
                && (holder == msg.sender || this.allowance(holder, msg.sender) == type(uint256).max)));
}

property transfer_from_is_announced {
    always(FUNCTION == this.transferFrom(address,address,uint256) && this.transferFrom(address,address,uint256).result
        ==> this.Transfer(this.transferFrom(address,address,uint256)[0], this.transferFrom(address,address,uint256)[1],
            this.transferFrom(address,address,uint256)[2]));
}

property approve_sets_the_allowance {
    always(FUNCTION == this.approve(address,uint256) && this.approve(address,uint256).result
        ==> this.allowance(msg.sender, this.approve(address,uint256)[0]) == this.approve(address,uint256)[1]
            && this.Approval(msg.sender, this.approve(address,uint256)[0], this.approve(address,uint256)[1]));
}

property other_allowances_stay {
    forall holder: address, spender: address. always(
        FUNCTION == this.transfer(address,uint256)
        || (FUNCTION == this.approve(address,uint256) && !(holder == msg.sender && spender == this.approve(address,uint256)[0]))
        || (FUNCTION == this.transferFrom(address,address,uint256)
            && !(holder == this.transferFrom(address,address,uint256)[0] && spender == msg.sender))
        ==> this.allowance(holder, spender) == prev(this.allowance(holder, spender)));
}

property balance_changes_are_announced {
    forall a: address. always(this.balanceOf(a) != prev(this.balanceOf(a)) ==> this.Transfer);
}

// Spending an allowance needs no event.
property allowance_rises_are_announced {
    forall holder: address, spender: address. always(this.allowance(holder, spender) > prev(this.allowance(holder, spender))
        ==> this.Approval(holder, spender, this.allowance(holder, spender)));
}
