// SPDX-License-Identifier: MIT
pragma solidity ^0.5.17;

contract TwoOfThree {
    mapping(address => bool) public isOwner;
    mapping(bytes32 => address) public first;
    mapping(bytes32 => bool) public done;

    constructor(address b, address c) public {
        isOwner[msg.sender] = true;
        isOwner[b] = true;
        isOwner[c] = true;
    }

    function() external payable {}

    function confirm(address payable to, uint n, uint id) external {
        require(isOwner[msg.sender]);
        bytes32 h = keccak256(abi.encode(to, n, id));
        require(!done[h] && first[h] != msg.sender);
        if (first[h] == address(0)) {
            first[h] = msg.sender;
            return;
        }
        done[h] = true;
        (bool ok, ) = to.call.value(n)("");
        require(ok);
    }
}
