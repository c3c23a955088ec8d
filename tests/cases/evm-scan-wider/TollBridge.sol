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
contract TollBridge {
    using SafeMath for uint;
    address north;
    address south;
    mapping(address => uint) public due;

    constructor(address s) public {
        north = msg.sender;
        south = s;
    }

    function cross() public payable {
        require(msg.value == 20 finney);
        address bank = (now / 60) % 2 == 0 ? north : south;
        bank.transfer(msg.value);
    }
}
