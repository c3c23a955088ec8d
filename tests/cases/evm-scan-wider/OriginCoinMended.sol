// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Context {
    function _sender() internal view returns (address) {
        return msg.sender;
    }
}

contract OriginCoinMended is Context {
    uint public totalSupply = 1e21;
    mapping(address => uint) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint value);

    constructor() {
        balanceOf[msg.sender] = totalSupply;
    }

    function transfer(address to, uint n) external returns (bool) {
        balanceOf[_sender()] -= n;
        balanceOf[to] += n;
        emit Transfer(_sender(), to, n);
        return true;
    }
}
