// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract NamedHeir {
    struct Estate {
        uint value;
        uint seen;
        address heir;
    }
    mapping(address => Estate) public estates;

    function open(address heir) external payable {
        require(estates[msg.sender].value == 0);
        estates[msg.sender] = Estate(msg.value, block.timestamp, heir);
    }

    function spend(uint n) external {
        Estate storage e = estates[msg.sender];
        require(block.timestamp < e.seen + 365 days);
        e.seen = block.timestamp;
        e.value -= n;
        payable(msg.sender).transfer(n);
    }

    function inherit(address from) external {
        Estate memory e = estates[from];
        require(msg.sender == e.heir && block.timestamp >= e.seen + 365 days);
        delete estates[from];
        payable(msg.sender).transfer(e.value);
    }
}
