// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract MileageVouchers is Owned {
    mapping(address => uint256) public nonces;
    mapping(address => uint256) public budget;

    function fund(address who) external payable onlyOwner {
        budget[who] += msg.value;
    }

    function cash(uint256 n, uint8 v, bytes32 r, bytes32 s) external {
        bytes32 h = keccak256(abi.encode(address(this), block.chainid, msg.sender, n, nonces[msg.sender]++));
        require(ecrecover(h, v, r, s) == owner, "signature");
        budget[msg.sender] -= n;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
