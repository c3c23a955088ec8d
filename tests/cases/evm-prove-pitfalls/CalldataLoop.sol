// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract CalldataLoop {
    uint256 longest;

    function measure(uint256[] calldata values) external {
        if (values.length > longest) longest = values.length;
    }

    function countZeros(uint256[] calldata values) external pure {
        uint256 zeros;
        for (uint256 i; i < values.length; i++) {
            if (values[i] == 0) zeros++;
        }
        assert(zeros <= values.length);
        assert(zeros < 70);
    }

    function sumBytes(uint8[] calldata values) external pure {
        uint256 sum;
        for (uint256 i; i < values.length; i++) {
            sum += values[i];
        }
        assert(sum <= 255);
    }
}
