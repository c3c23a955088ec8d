// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract NoticeAccount {
    struct Note {
        uint value;
        uint64 ripe;
        bool paid;
    }
    mapping(address => Note[]) public notes;

    function lodge() external payable {
        notes[msg.sender].push(
            Note(msg.value, uint64(block.timestamp + 14 days), false)
        );
    }

    function cash(uint i) external {
        Note memory n = notes[msg.sender][i];
        require(!n.paid && block.timestamp >= n.ripe);
        n.paid = true;
        payable(msg.sender).transfer(n.value);
    }

    function noteCount(address a) external view returns (uint) {
        return notes[a].length;
    }
}
