// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Safe {
    address public keeper = msg.sender;
    uint256 public opensAt = block.timestamp + 1 days;
    mapping(address => uint256) public saved;

    error NotKeeper();

    function save() external payable {
        saved[msg.sender] += msg.value;
    }

    function appoint(address next) external {
        if (msg.sender != keeper) revert NotKeeper();
        keeper = next;
    }

    function isOpen() external view returns (bool) {
        return block.timestamp >= opensAt;
    }
}
