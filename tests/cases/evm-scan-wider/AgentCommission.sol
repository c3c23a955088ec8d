// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract AgentCommission {
    address immutable agent = msg.sender;
    mapping(address => uint) public grossed;

    event Booked(address artist, uint fee);

    function cut(uint fee) public pure returns (uint) {
        return fee / 10;
    }

    function book(address artist) external payable {
        require(msg.value >= 100);
        uint c = cut(msg.value);
        grossed[artist] += msg.value;
        (bool ok, ) = artist.call{value: msg.value - c}("");
        (ok, ) = agent.call{value: c}("");
        require(ok);
        emit Booked(artist, msg.value);
    }

    function hasPlayed(address a) external view returns (bool) {
        return grossed[a] > 0;
    }
}
