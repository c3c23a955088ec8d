// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Notes {
    uint256[] notes;

    function add(uint256 note) external {
        notes.push(note);
    }

    function edit(uint256 index, uint256 note) external {
        notes[index] = note;
    }
}
