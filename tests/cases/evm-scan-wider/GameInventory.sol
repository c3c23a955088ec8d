// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IBatchReceiver {
    function onERC1155BatchReceived(
        address,
        address,
        uint[] calldata,
        uint[] calldata,
        bytes calldata
    ) external returns (bytes4);
}

contract GameInventory {
    mapping(address => mapping(uint => uint)) public balanceOf;
    mapping(address => mapping(address => bool)) public isApprovedForAll;

    constructor() {
        balanceOf[msg.sender][1] = 1000;
        balanceOf[msg.sender][2] = 10;
    }

    function setApprovalForAll(address op, bool ok) external {
        isApprovedForAll[msg.sender][op] = ok;
    }

    function batchTransfer(
        address f,
        address t,
        uint[] memory ids,
        uint[] memory ns
    ) external {
        require(f == msg.sender || isApprovedForAll[f][msg.sender]);
        require(ids.length == ns.length);
        for (uint i; i < ids.length; i++) {
            balanceOf[f][ids[i]] -= ns[i];
            balanceOf[t][ids[i]] += ns[i];
        }
        if (t.code.length > 0) {
            require(
                IBatchReceiver(t).onERC1155BatchReceived(
                    msg.sender,
                    f,
                    ids,
                    ns,
                    ""
                ) == 0xbc197c81
            );
        }
    }
}
