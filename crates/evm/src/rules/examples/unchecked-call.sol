// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Refunds {
    mapping(address => uint256) public owed;

    function pay() external payable {
        owed[msg.sender] += msg.value;
    }

    function refund() external {
        uint256 amount = owed[msg.sender];
        owed[msg.sender] = 0;
        payable(msg.sender).send(amount);
    }
}
