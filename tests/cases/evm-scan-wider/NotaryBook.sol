// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract NotaryBook {
    struct Entry {
        uint64 time;
        uint64 height;
        string title;
    }
    mapping(address => mapping(bytes32 => Entry)) public entries;
    event Filed(address who, bytes32 doc);

    function file(bytes32 doc, string calldata title) external {
        require(entries[msg.sender][doc].time == 0, "filed");
        entries[msg.sender][doc] = Entry(uint64(block.timestamp), uint64(block.number), title);
        emit Filed(msg.sender, doc);
    }

    function isFiled(address who, bytes32 doc) external view returns (bool) {
        return entries[who][doc].time != 0;
    }
}
