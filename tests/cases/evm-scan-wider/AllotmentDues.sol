// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract AllotmentDues {
    mapping(address => uint256) public held;
    uint256 public total;

    receive() external payable {}

    function lodge() external payable {
        held[msg.sender] += msg.value;
        total += msg.value;
    }

    function leave() external {
        require(address(this).balance == total, "books differ");
        uint256 n = held[msg.sender];
        held[msg.sender] = 0;
        total -= n;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
