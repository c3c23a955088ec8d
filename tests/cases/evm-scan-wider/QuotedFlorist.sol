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
contract QuotedFlorist is Owned {
    IERC20 public immutable token;

    constructor(IERC20 token_) {
        token = token_;
    }
    uint256 public price = 5e6;
    mapping(address => uint256) public bouquets;

    function reprice(uint256 p) external onlyOwner {
        price = p;
    }

    function order(uint256 quoted) external {
        require(quoted == price, "price changed");
        bouquets[msg.sender]++;
        require(token.transferFrom(msg.sender, owner, quoted), "unpaid");
    }
}
