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
contract RoofFund {
    using SafeMath for uint;
    address parish = msg.sender;
    uint public ends = now + 30 days;
    uint public raised;
    bool paid;
    mapping(address => uint) public pledged;

    function pledge() public payable {
        require(now < ends);
        pledged[msg.sender] = pledged[msg.sender].add(msg.value);
        raised = raised.add(msg.value);
    }

    function finish() public {
        require(
            msg.sender == parish && now >= ends && raised >= 10 ether && !paid
        );
        paid = true;
        parish.transfer(raised);
    }

    function refund() public {
        require(now >= ends && raised < 10 ether);
        uint n = pledged[msg.sender];
        pledged[msg.sender] = 0;
        msg.sender.transfer(n);
    }
}
