// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint n) external returns (bool);
    function transferFrom(
        address from,
        address to,
        uint n
    ) external returns (bool);
}
contract ScrapBuyer {
    IERC20 immutable scrap;
    address immutable dealer = msg.sender;
    uint public bid = 1000;

    constructor(IERC20 t) {
        scrap = t;
    }

    receive() external payable {
        require(msg.sender == dealer);
    }

    function quote(uint b) external {
        require(msg.sender == dealer);
        bid = b;
    }

    function sell(uint n) external {
        require(scrap.transferFrom(msg.sender, dealer, n));
        payable(msg.sender).transfer(n * bid);
    }
}
