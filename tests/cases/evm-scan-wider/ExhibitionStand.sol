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
contract ExhibitionStand is Owned {
    string public notice;

    function addFloat() external payable onlyOwner {}

    function post(string calldata text) external onlyOwner {
        notice = text;
    }

    function dismantle() external onlyOwner {
        selfdestruct(payable(owner));
    }
}
