// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface Bell {
    function ring() external view;
}

contract PanicAssert {
    function pick(uint256 number) external pure {
        assert(number != 123456789);
    }

    function add(uint256 a, uint256 b) external pure {
        assert(a + b >= a);
    }

    function relay(Bell bell, uint8 number) external view {
        bell.ring();
        assert(number <= 255);
    }
}
