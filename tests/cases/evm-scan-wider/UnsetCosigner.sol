// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract UnsetCosigner {
    mapping(address => uint) public funds;
    mapping(address => address) public cosigner;
    mapping(address => uint) public nonce;

    function save() external payable {
        funds[msg.sender] += msg.value;
    }

    function appoint(address c) external {
        cosigner[msg.sender] = c;
    }

    function pay(address from, uint n, uint8 v, bytes32 r, bytes32 s) external {
        address a = ecrecover(
            keccak256(
                abi.encode(
                    address(this),
                    block.chainid,
                    from,
                    msg.sender,
                    n,
                    nonce[from]++
                )
            ),
            v,
            r,
            s
        );
        require(a == cosigner[from]);
        funds[from] -= n;
        payable(msg.sender).transfer(n);
    }
}
