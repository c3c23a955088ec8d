// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Wallet {
    address immutable owner = msg.sender;

    receive() external payable {}

    function pay(address payable to, uint256 amount) external {
        require(tx.origin == owner);
        to.transfer(amount);
    }
}
