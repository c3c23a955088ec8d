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
contract GrantRoundsMended {
    using SafeMath for uint;
    address chair = msg.sender;
    mapping(address => uint) public award;

    function grant(address to) external payable {
        require(msg.sender == chair);
        award[to] = award[to].add(msg.value);
    }

    function _pay(address payable to, uint n) private returns (bool) {
        return to.send(n);
    }

    function accept(uint n) external {
        award[msg.sender] = award[msg.sender].sub(n);
        require(_pay(msg.sender, n));
    }
}
