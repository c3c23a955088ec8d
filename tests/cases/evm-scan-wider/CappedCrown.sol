// SPDX-License-Identifier: MIT
pragma solidity ^0.7.6;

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
contract CappedCrown {
    using SafeMath for uint;
    address minter = msg.sender;
    bool public paused;
    uint public totalSupply;
    mapping(address => uint) public balanceOf;

    function setPaused(bool p) external {
        require(msg.sender == minter);
        paused = p;
    }

    function mint(address t, uint n) external {
        require(msg.sender == minter);
        totalSupply = totalSupply.add(n);
        require(totalSupply <= 21e24);
        balanceOf[t] += n;
    }

    function transfer(address t, uint n) external returns (bool) {
        require(!paused);
        balanceOf[msg.sender] = balanceOf[msg.sender].sub(n);
        balanceOf[t] += n;
        return true;
    }
}
