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
contract WeeklyDrawdown {
    using SafeMath for uint;
    mapping(address => uint) public paidIn;
    mapping(address => uint) public drawn;

    modifier marksDrawn() {
        _;
        drawn[msg.sender] = paidIn[msg.sender];
    }

    function() public payable {
        paidIn[msg.sender] = paidIn[msg.sender].add(msg.value);
    }

    function draw() public marksDrawn {
        require(
            msg.sender.call.value(paidIn[msg.sender].sub(drawn[msg.sender]))()
        );
    }
}
