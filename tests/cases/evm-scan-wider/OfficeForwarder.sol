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
contract OfficeForwarder is Owned {
    event Forwarded(address target, bool ok);

    function forward(
        address target,
        bytes calldata data
    ) external onlyOwner returns (bool ok, bytes memory out) {
        (ok, out) = target.call(data);
        emit Forwarded(target, ok);
    }
}
