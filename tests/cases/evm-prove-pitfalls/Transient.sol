// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Transient {
    uint256 rounds;
    bool sawLock;
    bool sawNote;

    function play(address partner) external {
        require(read(0) == 0);
        write(0, 1);
        uint256 earlier = rounds;
        (bool ok,) = partner.call("");
        require(ok);
        assert(rounds == earlier);
        rounds += 1;
        write(0, 0);
    }

    function leaveNote() external {
        write(1, 1);
    }

    function look() external {
        if (read(0) == 1) sawLock = true;
        if (read(1) == 1) sawNote = true;
    }

    function read(uint256 key) private view returns (uint256 value) {
        assembly { value := tload(key) }
    }

    function write(uint256 key, uint256 value) private {
        assembly { tstore(key, value) }
    }
}
