// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract GuildVotes {
    uint public immutable ends = block.timestamp + 5 days;
    mapping(address => uint) public locked;
    uint[2] public tally;

    event Voted(address who, bool yes, uint weight);

    function vote(bool yes) external payable {
        require(block.timestamp < ends);
        locked[msg.sender] += msg.value;
        tally[yes ? 1 : 0] += msg.value;
        emit Voted(msg.sender, yes, msg.value);
    }

    function passed() external view returns (bool) {
        return block.timestamp >= ends && tally[1] > tally[0];
    }

    function unlock() external {
        require(block.timestamp >= ends);
        uint n = locked[msg.sender];
        delete locked[msg.sender];
        payable(msg.sender).transfer(n);
    }
}
