// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Views {
    uint256 public immutable deadline;

    constructor(uint256 when) {
        require(when > 0);
        deadline = when;
    }

    function isOpen() external view returns (bool) {
        return block.timestamp < deadline;
    }

    function leaveNote() external {
        assembly { tstore(0, 1) }
    }

    function note() external view returns (uint256 value) {
        assembly { value := tload(0) }
    }
}
