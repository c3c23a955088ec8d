// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint n) external returns (bool);
    function transferFrom(
        address from,
        address to,
        uint n
    ) external returns (bool);
}
contract MerkleHarvest {
    IERC20 immutable token;
    bytes32 public immutable root;
    mapping(address => bool) public claimed;

    constructor(IERC20 t, bytes32 r) {
        token = t;
        root = r;
    }

    function claim(uint n, bytes32[] calldata proof) external {
        require(!claimed[msg.sender]);
        bytes32 h = keccak256(
            bytes.concat(keccak256(abi.encode(msg.sender, n)))
        );
        for (uint i; i < proof.length; i++) {
            h = h < proof[i]
                ? keccak256(abi.encode(h, proof[i]))
                : keccak256(abi.encode(proof[i], h));
        }
        require(h == root, "proof");
        claimed[msg.sender] = true;
        require(token.transfer(msg.sender, n));
    }
}
