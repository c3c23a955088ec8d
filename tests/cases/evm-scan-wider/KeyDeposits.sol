// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract KeyDeposits {
    mapping(address => uint256) public held;
    event Refunded(address who, uint256 amount);

    function lodge() external payable {
        held[msg.sender] += msg.value;
    }

    function refund() external {
        uint256 n = held[msg.sender];
        delete held[msg.sender];
        assembly {
            pop(call(gas(), caller(), n, 0, 0, 0, 0))
        }
        emit Refunded(msg.sender, n);
    }
}
