// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract StorageLoop {
    uint256[] marks;
    uint256 passes;

    function add(uint256 mark) external {
        require(mark <= 100);
        marks.push(mark);
    }

    function tally() external {
        uint256 count;
        for (uint256 i; i < marks.length; i++) {
            if (marks[i] >= 50) count++;
        }
        passes = count;
    }

    function wipe() external {
        for (uint256 i; i < marks.length; i++) {
            marks[i] = 0;
        }
    }
}
