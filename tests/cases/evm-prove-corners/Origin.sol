// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Origin {
    function notItself() external view {
        assert(tx.origin != address(this));
    }

    function afterGenesis() external view {
        assert(block.number > 0);
    }
}
