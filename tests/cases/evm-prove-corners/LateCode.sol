// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract LateCode {
    function run(address factory, address made) external {
        require(made.code.length == 0);
        (bool ok,) = factory.call("");
        require(ok && made.code.length > 0);
    }
}
