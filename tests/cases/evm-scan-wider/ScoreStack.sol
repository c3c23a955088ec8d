// SPDX-License-Identifier: MIT
pragma solidity ^0.4.24;

contract ScoreStack {
    address owner = msg.sender;
    uint[] public scores;

    function push(uint s) public {
        scores.push(s);
    }

    function pop() public {
        scores.length--;
    }

    function amend(uint i, uint s) public {
        require(i < scores.length);
        scores[i] = s;
    }

    function handOver(address a) public {
        require(msg.sender == owner);
        owner = a;
    }
}
