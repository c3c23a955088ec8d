// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract LedgerMigrations is Owned {
    uint256 public version;

    function migrate(address script, bytes calldata data) external onlyOwner {
        version++;
        (bool ok, ) = script.delegatecall(data);
        require(ok, "failed");
    }
}
