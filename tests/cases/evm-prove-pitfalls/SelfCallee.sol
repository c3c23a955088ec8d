// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract SelfCallee {
    bool opened;
    bool wrecked;

    function relay(address target) external {
        (bool ok,) = target.call(abi.encodeCall(this.open, ()));
        require(ok);
    }

    function open() external {
        require(msg.sender == address(this));
        opened = true;
    }

    function wreck() external {
        require(msg.sender == address(this));
        wrecked = true;
    }
}
