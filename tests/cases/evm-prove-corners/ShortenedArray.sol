// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract ShortenedArray {
    uint256[] amounts;
    uint256 total;

    function add(uint64 amount) external {
        require(total == 0 && amounts.length == 0);
        amounts.push(amount);
        total += amount;
    }

    function clear() external {
        assembly { sstore(amounts.slot, 0) }
    }
}
