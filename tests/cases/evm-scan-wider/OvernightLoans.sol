// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Guarded {
    uint256 private status = 1;

    modifier nonReentrant() {
        require(status == 1, "busy");
        status = 2;
        _;
        status = 1;
    }
}
interface IBorrower {
    function onLoan() external payable;
}
contract OvernightLoans is Guarded {
    mapping(address => uint256) public funds;

    function deposit() external payable nonReentrant {
        funds[msg.sender] += msg.value;
    }

    function withdraw(uint256 n) external nonReentrant {
        funds[msg.sender] -= n;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }

    function repay() external payable {}

    function borrow(uint256 n) external nonReentrant {
        uint256 start = address(this).balance;
        IBorrower(msg.sender).onLoan{value: n}();
        require(address(this).balance >= start, "unpaid");
    }
}
