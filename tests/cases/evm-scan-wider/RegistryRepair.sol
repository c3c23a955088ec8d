// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;
    error NotOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }
}
contract RegistryRepair is Owned {
    mapping(address => string) public motto;

    function setMotto(string calldata m) external {
        motto[msg.sender] = m;
    }

    function repair(bytes32 p, bytes32 v) external onlyOwner {
        assembly {
            sstore(p, v)
        }
    }
}
