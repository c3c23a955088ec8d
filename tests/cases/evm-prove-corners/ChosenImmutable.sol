// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract ChosenImmutable {
    uint256 immutable fee;

    constructor(bool isDear) {
        fee = isDear ? 30 : 5;
    }

    function check() external view {
        assert(fee <= 30);
        assert(fee == 5);
    }
}
