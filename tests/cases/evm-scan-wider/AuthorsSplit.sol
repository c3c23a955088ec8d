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
contract AuthorsSplit {
    using SafeMath for uint;
    uint public received;
    mapping(address => uint) public percent;
    mapping(address => uint) public released;

    constructor(address illustrator) public {
        require(illustrator != msg.sender);
        percent[msg.sender] = 70;
        percent[illustrator] = 30;
    }

    function() external payable {
        received = received.add(msg.value);
    }

    function release(uint n) external {
        released[msg.sender] = released[msg.sender].add(n);
        require(
            released[msg.sender] <= received.mul(percent[msg.sender]) / 100
        );
        msg.sender.transfer(n);
    }
}
