// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract MixedArguments {
    function run(uint256[] calldata items, bytes calldata proof) external {
        require(items.length > 0 && proof.length == 0);
        selfdestruct(payable(msg.sender));
    }
}
