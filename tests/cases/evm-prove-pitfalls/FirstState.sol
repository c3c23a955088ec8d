// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract FirstState {
    uint256 public immutable floor;
    address public immutable founder = msg.sender;
    uint256 constant STEP = 2;
    uint256 value;

    constructor(uint256 start, uint256 lowest) payable {
        require(lowest <= start);
        value = start;
        floor = lowest;
    }

    function raise() external {
        value += STEP;
    }
}
