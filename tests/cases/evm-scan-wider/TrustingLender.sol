// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface Borrower {
    function onLoan() external payable;
}

contract TrustingLender {
    bool repaid = true;

    receive() external payable {}

    function repay() external {
        repaid = true;
    }

    function lend(uint256 amount) external {
        repaid = false;
        Borrower(msg.sender).onLoan{value: amount}();
        require(repaid);
    }
}
