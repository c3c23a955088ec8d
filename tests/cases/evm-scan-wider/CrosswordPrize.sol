// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;
    error NotOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }
}
contract CrosswordPrize is Owned {
    bytes32 public answerHash;
    uint256 public prize;

    function post(string calldata word) external payable onlyOwner {
        require(prize == 0, "open");
        answerHash = keccak256(bytes(word));
        prize = msg.value;
    }

    function solve(string calldata word) external {
        require(keccak256(bytes(word)) == answerHash, "wrong");
        uint256 n = prize;
        prize = 0;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
