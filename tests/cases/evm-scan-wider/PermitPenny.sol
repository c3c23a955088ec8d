// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract PermitPenny {
    uint public constant totalSupply = 1e24;
    mapping(address => uint) public balanceOf;
    mapping(address => uint) public nonces;
    mapping(address => mapping(address => uint)) public allowance;

    constructor() {
        balanceOf[msg.sender] = totalSupply;
    }

    function permit(
        address o,
        address sp,
        uint n,
        uint deadline,
        uint8 v,
        bytes32 r,
        bytes32 s
    ) external {
        require(block.timestamp <= deadline && o != address(0));
        bytes32 h = keccak256(
            abi.encodePacked(
                "\x19\x01",
                keccak256(abi.encode(block.chainid, address(this))),
                keccak256(abi.encode(o, sp, n, nonces[o]++, deadline))
            )
        );
        require(ecrecover(h, v, r, s) == o);
        allowance[o][sp] = n;
    }

    function transfer(address t, uint n) external returns (bool) {
        balanceOf[msg.sender] -= n;
        balanceOf[t] += n;
        return true;
    }

    function transferFrom(
        address f,
        address t,
        uint n
    ) external returns (bool) {
        allowance[f][msg.sender] -= n;
        balanceOf[f] -= n;
        balanceOf[t] += n;
        return true;
    }
}
