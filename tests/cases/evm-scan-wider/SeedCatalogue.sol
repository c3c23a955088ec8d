// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint256 n) external returns (bool);

    function transferFrom(address from, address to, uint256 n) external returns (bool);
}
abstract contract Owned {
    address public owner = msg.sender;
    error NotOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }
}
contract SeedCatalogue is Owned {
    IERC20 public immutable token;

    constructor(IERC20 token_) {
        token = token_;
    }
    uint256 public price = 1e6;
    mapping(address => uint256) public packets;

    function reprice(uint256 p) external onlyOwner {
        price = p;
    }

    function order(uint8 n) external {
        packets[msg.sender] += n;
        require(token.transferFrom(msg.sender, owner, price * n), "unpaid");
    }
}
