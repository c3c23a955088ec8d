// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Operators {
    uint64 a;
    uint64 b;
    bool flag;

    function set(uint64 first, uint64 second, bool given) external {
        (a, b, flag) = (first, second, given);
    }

    function order() external view returns (uint64 low, uint64 high) {
        return a < b ? (a, b) : (b, a);
    }

    function gap() external view returns (uint64) {
        return a - b;
    }

    function scaled(uint64 factor, uint64 offset) external view returns (uint256) {
        return uint256(a) * factor + offset;
    }
}
