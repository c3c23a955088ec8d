// ERC-4626, over a standard asset. The shares are an ERC-20 token, which the erc20 specification covers.

summary this.asset() is erc20;

property deposit_trades_assets_for_shares {
    forall a: address. always(FUNCTION == this.deposit(uint256,address)
        ==> this.balanceOf(a) - prev(this.balanceOf(a))
                == (a == this.deposit(uint256,address)[1] ? this.deposit(uint256,address).result : 0)
            && this.totalSupply() == prev(this.totalSupply()) + this.deposit(uint256,address).result
            && this.asset().balanceOf(msg.sender)
                == prev(this.asset().balanceOf(msg.sender)) - this.deposit(uint256,address)[0]
            && this.Deposit(msg.sender, this.deposit(uint256,address)[1],
                this.deposit(uint256,address)[0], this.deposit(uint256,address).result));
}

property mint_trades_assets_for_shares {
    forall a: address. always(FUNCTION == this.mint(uint256,address)
        ==> this.balanceOf(a) - prev(this.balanceOf(a))
                == (a == this.mint(uint256,address)[1] ? this.mint(uint256,address)[0] : 0)
            && this.totalSupply() == prev(this.totalSupply()) + this.mint(uint256,address)[0]
            && this.asset().balanceOf(msg.sender)
                == prev(this.asset().balanceOf(msg.sender)) - this.mint(uint256,address).result
            && this.Deposit(msg.sender, this.mint(uint256,address)[1],
                this.mint(uint256,address).result, this.mint(uint256,address)[0]));
}

property withdraw_trades_shares_for_assets {
    forall a: address, receiver: address. always(FUNCTION == this.withdraw(uint256,address,address)
        && receiver == this.withdraw(uint256,address,address)[1]
        ==> prev(this.balanceOf(a)) - this.balanceOf(a)
                == (a == this.withdraw(uint256,address,address)[2] ? this.withdraw(uint256,address,address).result : 0)
            && this.totalSupply() == prev(this.totalSupply()) - this.withdraw(uint256,address,address).result
            && (receiver == this || this.asset().balanceOf(receiver)
                == prev(this.asset().balanceOf(receiver)) + this.withdraw(uint256,address,address)[0])
            && this.Withdraw(msg.sender, receiver, this.withdraw(uint256,address,address)[2],
                this.withdraw(uint256,address,address)[0], this.withdraw(uint256,address,address).result));
}

property withdraw_spends_the_allowance {
    forall holder: address. always(FUNCTION == this.withdraw(uint256,address,address)
        && holder == this.withdraw(uint256,address,address)[2] && holder != msg.sender
        ==> prev(this.allowance(holder, msg.sender)) == type(uint256).max
            || this.allowance(holder, msg.sender)
                == prev(this.allowance(holder, msg.sender)) - this.withdraw(uint256,address,address).result);
}

property redeem_trades_shares_for_assets {
    forall a: address, receiver: address. always(FUNCTION == this.redeem(uint256,address,address)
        && receiver == this.redeem(uint256,address,address)[1]
        ==> prev(this.balanceOf(a)) - this.balanceOf(a)
                == (a == this.redeem(uint256,address,address)[2] ? this.redeem(uint256,address,address)[0] : 0)
            && this.totalSupply() == prev(this.totalSupply()) - this.redeem(uint256,address,address)[0]
            && (receiver == this || this.asset().balanceOf(receiver)
                == prev(this.asset().balanceOf(receiver)) + this.redeem(uint256,address,address).result)
            && this.Withdraw(msg.sender, receiver, this.redeem(uint256,address,address)[2],
                this.redeem(uint256,address,address).result, this.redeem(uint256,address,address)[0]));
}

property redeem_spends_the_allowance {
    forall holder: address. always(FUNCTION == this.redeem(uint256,address,address)
        && holder == this.redeem(uint256,address,address)[2] && holder != msg.sender
        ==> prev(this.allowance(holder, msg.sender)) == type(uint256).max
            || this.allowance(holder, msg.sender)
                == prev(this.allowance(holder, msg.sender)) - this.redeem(uint256,address,address)[0]);
}

property deposit_is_no_worse_than_its_preview {
    always(FUNCTION == this.deposit(uint256,address)
        ==> this.deposit(uint256,address).result
            >= prev(this.previewDeposit(this.deposit(uint256,address)[0])));
}

property mint_is_no_worse_than_its_preview {
    always(FUNCTION == this.mint(uint256,address)
        ==> this.mint(uint256,address).result
            <= prev(this.previewMint(this.mint(uint256,address)[0])));
}

property withdraw_is_no_worse_than_its_preview {
    always(FUNCTION == this.withdraw(uint256,address,address)
        ==> this.withdraw(uint256,address,address).result
            <= prev(this.previewWithdraw(this.withdraw(uint256,address,address)[0])));
}

property redeem_is_no_worse_than_its_preview {
    always(FUNCTION == this.redeem(uint256,address,address)
        ==> this.redeem(uint256,address,address).result
            >= prev(this.previewRedeem(this.redeem(uint256,address,address)[0])));
}

// Rounding and fees favour the vault.
property depositing_earns_no_more_shares_than_withdrawing_costs {
    forall assets: uint256. always(SUCCEEDS(this.previewDeposit(assets)) && SUCCEEDS(this.previewWithdraw(assets))
        ==> this.previewDeposit(assets) <= this.previewWithdraw(assets));
}

property redeeming_earns_no_more_assets_than_minting_costs {
    forall shares: uint256. always(SUCCEEDS(this.previewRedeem(shares)) && SUCCEEDS(this.previewMint(shares))
        ==> this.previewRedeem(shares) <= this.previewMint(shares));
}
