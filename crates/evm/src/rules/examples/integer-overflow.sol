// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Points {
    mapping(address => uint256) public points;

    function earn() external payable {
        points[msg.sender] += msg.value;
    }

    function redeem(uint256 amount) external {
        unchecked {
            points[msg.sender] -= amount;
        }
        payable(msg.sender).transfer(amount);
    }

    function give(address to, uint256 amount) external {
        points[msg.sender] -= amount;
        points[to] += amount;
    }
}
