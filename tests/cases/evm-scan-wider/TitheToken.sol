// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract TitheToken {
    address public immutable treasury = msg.sender;
    uint public constant totalSupply = 1e25;
    mapping(address => uint) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint value);

    constructor() {
        balanceOf[msg.sender] = totalSupply;
    }

    function transfer(address t, uint n) external returns (bool) {
        uint fee = n / 100;
        _move(t, n - fee);
        _move(treasury, fee);
        return true;
    }

    function _move(address t, uint n) private {
        require(balanceOf[msg.sender] >= n);
        unchecked {
            balanceOf[msg.sender] -= n;
            balanceOf[t] += n;
        }
        emit Transfer(msg.sender, t, n);
    }
}
