// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface Vm {
    function warp(uint256) external;
    function prank(address) external;
    function deal(address, uint256) external;
    function expectRevert() external;
}

Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);

contract Clock {
    function tick() external {
        vm.warp(block.timestamp + 1);
    }
}

contract WarpTest {
    function setUp() public {
        new Clock();
    }

    function invariant_timeStaysEarly() public view {
        assert(block.timestamp < 3);
    }
}

contract Owned {
    address immutable owner = msg.sender;
    bool public paused;

    function pause() external {
        require(msg.sender == owner);
        paused = true;
    }
}

contract PrankedOwnerTest {
    Owned owned;

    function setUp() public {
        vm.prank(address(0xA11CE));
        owned = new Owned();
    }

    function invariant_neverPaused() public view {
        assert(!owned.paused());
    }
}

contract OwnSenderTest {
    Owned owned;

    function setUp() public {
        owned = new Owned();
    }

    function targetSenders() public view returns (address[] memory senders) {
        senders = new address[](1);
        senders[0] = address(this);
    }

    function invariant_neverPaused() public view {
        assert(!owned.paused());
    }
}

contract SingleTest {
    uint256 count;

    function check_expectsARevertThatNeverComes() public {
        vm.expectRevert();
    }

    function check_dealIsSmall(uint256 amount, uint256 turns) public {
        vm.deal(address(0xA11CE), amount);
        for (uint256 i = 0; i < turns; i++) count++;
        assert(amount < 2 ** 128);
    }

    function check_largeMemory(bool allocates) public pure {
        if (allocates) assert(new bytes(5_000_000).length == 0);
    }
}
