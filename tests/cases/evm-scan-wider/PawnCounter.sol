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
contract PawnCounter {
    IERC20 immutable coin;
    address immutable lender = msg.sender;
    struct Loan {
        uint principal;
        uint collateral;
        uint due;
    }
    mapping(address => Loan) public loans;

    constructor(IERC20 c) {
        coin = c;
    }

    function offer(address to, uint n, uint collateral) external {
        require(msg.sender == lender && n > 0 && loans[to].principal == 0);
        loans[to] = Loan(n, collateral, 0);
        require(coin.transferFrom(msg.sender, address(this), n));
    }

    function borrow(uint n) external payable {
        Loan storage l = loans[msg.sender];
        require(
            n > 0 && l.principal == n && l.due == 0 && msg.value == l.collateral
        );
        l.due = block.timestamp + 30 days;
        require(coin.transfer(msg.sender, n));
    }

    function repay() external {
        Loan memory l = loans[msg.sender];
        require(block.timestamp < l.due);
        delete loans[msg.sender];
        require(coin.transferFrom(msg.sender, lender, l.principal));
        payable(msg.sender).transfer(l.collateral);
    }

    function seize(address who) external {
        Loan memory l = loans[who];
        require(msg.sender == lender && l.due != 0 && block.timestamp >= l.due);
        delete loans[who];
        payable(lender).transfer(l.collateral);
    }
}
