// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint256 n) external returns (bool);

    function transferFrom(address from, address to, uint256 n) external returns (bool);
}
contract GrainStore {
    IERC20 public immutable token;

    constructor(IERC20 token_) {
        token = token_;
    }
    mapping(address => uint256) public stored;

    function store(uint256 n) external {
        token.transferFrom(msg.sender, address(this), n);
        stored[msg.sender] += n;
    }

    function fetch(uint256 n) external {
        stored[msg.sender] -= n;
        require(token.transfer(msg.sender, n), "failed");
    }
}
