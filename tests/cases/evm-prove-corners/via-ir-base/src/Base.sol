// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

abstract contract Base {
    bool raised;

    function check() external view {
        assert(!raised);
    }
}
