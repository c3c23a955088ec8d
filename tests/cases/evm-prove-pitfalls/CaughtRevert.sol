// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract CaughtRevert {
    bool spoiled;
    bool caught;
    bool refused;
    uint256 marks;

    event Spoiled();

    function spoil() external {
        spoiled = true;
        emit Spoiled();
        revert();
    }

    function trySpoiling() external {
        try this.spoil() {} catch {
            caught = true;
        }
    }

    function mark() external {
        marks += 1;
    }

    function ask(address target) external {
        uint256 earlier = marks;
        (bool ok,) = target.call("");
        if (ok) {
            assert(marks == earlier);
        } else {
            assert(marks == earlier);
            refused = true;
        }
    }
}
