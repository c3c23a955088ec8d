// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract CafePoints {
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    uint256 public totalSupply = 1e24;
    event Transfer(address indexed from, address indexed to, uint256 value);

    constructor() {
        balanceOf[msg.sender] = totalSupply;
    }

    function approve(address s, uint256 n) external returns (bool) {
        allowance[msg.sender][s] = n;
        return true;
    }

    function transfer(address t, uint256 n) external returns (bool) {
        _move(msg.sender, t, n);
        return true;
    }

    function _move(address f, address t, uint256 n) internal {
        require(balanceOf[f] >= n, "balance");
        unchecked {
            balanceOf[f] -= n;
            balanceOf[t] += n;
        }
        emit Transfer(f, t, n);
    }

    function transferFrom(address f, address t, uint256 n) external returns (bool) {
        allowance[msg.sender][f] -= n;
        _move(f, t, n);
        return true;
    }
}
