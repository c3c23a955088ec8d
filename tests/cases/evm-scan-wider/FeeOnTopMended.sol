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
contract FeeOnTopMended {
    using SafeMath for uint;
    mapping(address => uint) public bal;

    receive() external payable {
        bal[msg.sender] = bal[msg.sender].add(msg.value);
    }

    function pay(address to, uint n, address waiter, uint tip) external {
        bal[msg.sender] = bal[msg.sender].sub(n.add(tip));
        bal[to] = bal[to].add(n);
        bal[waiter] = bal[waiter].add(tip);
    }

    function out(uint n) external {
        bal[msg.sender] = bal[msg.sender].sub(n);
        msg.sender.transfer(n);
    }
}
