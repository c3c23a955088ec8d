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
contract StaffAirdrop is Owned {
    IERC20 public immutable token;

    constructor(IERC20 token_) {
        token = token_;
    }
    mapping(address => uint256) public allocation;
    mapping(address => bool) public listed;

    function allot(address who, uint256 n) external onlyOwner {
        require(!listed[who], "listed");
        listed[who] = true;
        require(token.transferFrom(msg.sender, address(this), n), "unfunded");
        allocation[who] = n;
    }

    function claim() external {
        uint256 n = allocation[msg.sender];
        require(n > 0, "none");
        allocation[msg.sender] = 0;
        require(token.transfer(msg.sender, n), "failed");
    }
}
