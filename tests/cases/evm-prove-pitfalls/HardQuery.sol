// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract HardQuery {
    bool factored;

    function factor(uint128 a, uint128 b) external {
        require(a > 1 && b > 1);
        require(uint256(a) * b == 27606985387162255149739023449107931668458716142620601169954803000803329);
        factored = true;
    }
}
