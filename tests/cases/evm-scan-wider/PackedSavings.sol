// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract PackedSavings {
    struct Account {
        uint64 balance;
        uint32 visits;
    }
    mapping(address => Account) public accounts;

    function save() external payable {
        require(msg.value <= type(uint64).max, "large");
        accounts[msg.sender].balance += uint64(msg.value);
    }

    function take(uint256 n) external {
        accounts[msg.sender].balance -= uint64(n);
        accounts[msg.sender].visits++;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
