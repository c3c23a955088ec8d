// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract SplitTheBill {
    mapping(address => uint256) public owed;

    function add() external payable {
        owed[msg.sender] += msg.value;
    }

    function split(address a, uint256 x, address b, uint256 y) external {
        uint256 sum;
        unchecked {
            sum = x + y;
        }
        owed[msg.sender] -= sum;
        owed[a] += x;
        owed[b] += y;
    }

    function take(uint256 n) external {
        owed[msg.sender] -= n;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
