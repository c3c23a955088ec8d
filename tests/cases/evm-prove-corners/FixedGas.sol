// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Counter {
    uint256 count;

    function bump() external {
        count = 1;
    }
}

contract FixedGas {
    Counter immutable counter = new Counter();
    bool started;

    constructor() {
        (started,) = address(counter).call{gas: 3000}(abi.encodeCall(Counter.bump, ()));
    }

    function poke() external {
        counter.bump{gas: 3000}();
    }
}
