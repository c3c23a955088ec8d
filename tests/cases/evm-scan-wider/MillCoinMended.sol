// SPDX-License-Identifier: MIT
pragma solidity ^0.4.24;

library SafeMath {
    function add(uint a, uint b) internal pure returns (uint c) {
        c = a + b;
        require(c >= a);
    }

    function sub(uint a, uint b) internal pure returns (uint) {
        require(b <= a);
        return a - b;
    }

    function mul(uint a, uint b) internal pure returns (uint c) {
        if (a == 0) return 0;
        c = a * b;
        require(c / a == b);
    }
}
contract MillCoinMended {
    using SafeMath for uint;
    uint public totalSupply = 1e24;
    mapping(address => uint) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint value);

    constructor() public {
        balanceOf[msg.sender] = totalSupply;
    }

    function _transfer(address f, address t, uint n) internal {
        balanceOf[f] = balanceOf[f].sub(n);
        balanceOf[t] = balanceOf[t].add(n);
        emit Transfer(f, t, n);
    }

    function transfer(address t, uint n) public returns (bool) {
        _transfer(msg.sender, t, n);
        return true;
    }
}
