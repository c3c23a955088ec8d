// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Pool {
    uint256 public shares;
    uint256 public assets;
    bool public busy;

    function join(address hook) external {
        require(!busy);
        busy = true;
        shares += 1;
        (bool ok,) = hook.call("");
        require(ok);
        assets += 1;
        busy = false;
    }
}

contract Lender {
    Pool pool;
    bool sawGap;
    bool sawGapAtRest;

    constructor(Pool watched) {
        pool = watched;
    }

    function look() external {
        if (pool.shares() == pool.assets()) return;
        sawGap = true;
        if (!pool.busy()) sawGapAtRest = true;
    }
}

contract Deployer {
    constructor() {
        new Lender(new Pool());
    }
}
