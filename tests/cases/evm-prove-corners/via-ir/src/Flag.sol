// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

// Its assert must be reported beside that of Fine.
contract Flag {
    bool raised;

    function raise() external {
        raised = true;
    }

    function check() external view {
        assert(!raised);
    }
}
