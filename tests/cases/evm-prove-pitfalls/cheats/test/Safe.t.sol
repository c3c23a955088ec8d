// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {Safe} from "../src/Safe.sol";
import {svm, vm} from "./Cheats.sol";

contract SafeTest {
    address constant SAVER = address(0x5A7E5);
    Safe safe;

    function setUp() public {
        safe = new Safe();
        vm.deal(SAVER, 5);
        vm.prank(SAVER);
        safe.save{value: 5}();
    }

    function check_nobodyHasSaved(address who) public view {
        assert(safe.saved(who) == 0);
    }

    function check_onlySaverHasSaved(address who) public view {
        vm.assume(who != SAVER);
        assert(safe.saved(who) == 0);
    }

    function check_prankLastsOneCall(address next) public {
        safe.appoint(SAVER);
        vm.prank(SAVER);
        safe.appoint(address(this));
        safe.appoint(next);
        assert(safe.keeper() == next);
    }

    function check_prankLastsTwoCalls() public {
        vm.deal(SAVER, 1);
        vm.deal(address(this), 1);
        vm.prank(SAVER);
        safe.save{value: 1}();
        safe.save{value: 1}();
        assert(safe.saved(SAVER) == 7);
    }

    function check_startPrankLasts() public {
        vm.deal(SAVER, 3);
        vm.startPrank(SAVER);
        safe.save{value: 1}();
        safe.save{value: 1}();
        vm.stopPrank();
        assert(safe.saved(SAVER) == 7 && SAVER.balance == 1);
    }

    function check_opensAfterADay(uint32 wait) public {
        vm.warp(block.timestamp + wait);
        assert(safe.isOpen() == (wait >= 1 days));
    }

    function check_shutForAWholeDay(uint32 wait) public {
        vm.assume(wait <= 1 days);
        vm.warp(block.timestamp + wait);
        assert(!safe.isOpen());
    }

    function check_rollSetsTheBlock(uint64 number) public {
        vm.roll(number);
        assert(block.number == number);
    }

    function check_storeAndLoadAgree(uint256 time) public {
        vm.store(address(safe), bytes32(uint256(1)), bytes32(time));
        assert(safe.opensAt() == time && vm.load(address(safe), bytes32(uint256(1))) == bytes32(time));
    }

    function check_storeMissesTheMapping(address who) public {
        vm.store(address(safe), keccak256(abi.encode(who, 2)), bytes32(uint256(9)));
        assert(safe.saved(who) != 9);
    }

    function check_strangersAreRefused(address who) public {
        vm.assume(who != address(this));
        vm.expectRevert(Safe.NotKeeper.selector);
        vm.prank(who);
        safe.appoint(who);
    }

    function check_everyoneIsRefused(address who) public {
        vm.expectRevert();
        vm.prank(who);
        safe.appoint(who);
    }

    function check_createdNumbersAreEqual() public {
        assert(svm.createUint256("n") == svm.createUint256("n"));
    }

    function check_createdAddressBecomesKeeper() public {
        address next = svm.createAddress("next");
        safe.appoint(next);
        assert(safe.keeper() == next);
    }

    function check_everyPathReverts(address next) public {
        vm.prank(SAVER);
        safe.appoint(next);
        assert(false);
    }
}
