summary this.token is erc20;

property backed { always(SUM(this.locked) <= this.token.balanceOf(address(this))); }
property exactly_backed { always(SUM(this.locked) == this.token.balanceOf(this)); }
