// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract TransientBatch {
    function leaveNote() external {
        assembly { tstore(0, 1) }
    }

    function look() external view {
        uint256 note;
        assembly { note := tload(0) }
        assert(note == 0);
    }
}
