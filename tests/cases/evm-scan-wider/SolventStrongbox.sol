// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract SolventStrongbox {
    mapping(address => uint256) public held;
    uint256 public total;

    function put() external payable {
        held[msg.sender] += msg.value;
        total += msg.value;
        assert(held[msg.sender] <= total);
    }

    function take(uint256 n) external {
        require(n <= held[msg.sender], "too much");
        held[msg.sender] -= n;
        total -= n;
        payable(msg.sender).transfer(n);
        assert(address(this).balance >= total);
    }
}
