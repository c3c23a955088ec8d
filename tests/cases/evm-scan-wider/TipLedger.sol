// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract TipLedger {
    mapping(address => uint256) public held;
    uint256 public total;

    receive() external payable {}

    function put() external payable {
        held[msg.sender] += msg.value;
        total += msg.value;
    }

    function take(uint256 n) external {
        assert(address(this).balance == total);
        held[msg.sender] -= n;
        total -= n;
        payable(msg.sender).transfer(n);
    }
}
