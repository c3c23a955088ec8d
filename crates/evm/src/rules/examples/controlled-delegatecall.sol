// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Greeter {
    function greet() external pure returns (string memory) {
        return "hello";
    }
}

contract Modular {
    function run(address module, bytes calldata data) external {
        (bool ok,) = module.delegatecall(data);
        require(ok);
    }
}
