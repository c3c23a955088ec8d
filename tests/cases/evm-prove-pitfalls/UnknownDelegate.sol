// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract UnknownDelegate {
    address keeper = msg.sender;
    uint256 public immutable limit = 7;

    function run(address plugin) external {
        (bool ok,) = plugin.delegatecall("");
        require(ok);
    }
}
