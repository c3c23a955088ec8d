// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {Dial} from "../src/Dial.sol";

contract DialTest {
    Dial dial;

    function setUp() public {
        dial = new Dial();
    }

    function invariant_staysOnTheFace() public view {
        assert(dial.position() <= 6);
    }

    function invariant_neverAtSix() public view {
        assert(dial.position() != 6);
    }
}
