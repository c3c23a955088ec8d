// SPDX-License-Identifier: MIT
pragma solidity ^0.5.17;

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
contract QuarryTokenSale {
    using SafeMath for uint;
    address payable owner = msg.sender;
    uint public rate = 500;
    uint public totalSupply;
    mapping(address => uint) public balanceOf;

    function setRate(uint r) external {
        require(msg.sender == owner && r > 0);
        rate = r;
    }

    function buy() external payable {
        uint n = msg.value.mul(rate);
        totalSupply = totalSupply.add(n);
        balanceOf[msg.sender] = balanceOf[msg.sender].add(n);
        owner.transfer(msg.value);
    }

    function transfer(address to, uint n) external returns (bool) {
        balanceOf[msg.sender] = balanceOf[msg.sender].sub(n);
        balanceOf[to] = balanceOf[to].add(n);
        return true;
    }
}
