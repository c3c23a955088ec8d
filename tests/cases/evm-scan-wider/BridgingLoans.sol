// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
interface IBorrower {
    function onLoan() external payable;
}
contract BridgingLoans {
    mapping(address => uint256) public funds;

    function deposit() external payable {
        funds[msg.sender] += msg.value;
    }

    function withdraw(uint256 n) external {
        funds[msg.sender] -= n;
        Ether.pay(msg.sender, n);
    }

    function repay() external payable {}

    function borrow(uint256 n) external {
        uint256 start = address(this).balance;
        IBorrower(msg.sender).onLoan{value: n}();
        require(address(this).balance >= start, "unpaid");
    }
}
