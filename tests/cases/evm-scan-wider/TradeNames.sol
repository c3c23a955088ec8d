// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract TradeNames {
    struct Profile {
        address editor;
        string name;
    }
    mapping(address => Profile) public profiles;

    function open(string calldata name) external {
        profiles[msg.sender] = Profile(msg.sender, name);
    }

    function appoint(address editor) external {
        profiles[msg.sender].editor = editor;
    }

    function rename(address firm, string calldata name) external {
        require(profiles[firm].editor == msg.sender, "denied");
        profiles[firm].name = name;
    }
}
