// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract FlagWordsMended {
    uint constant ADMIN = 1 << 7;
    mapping(address => uint) public flags;

    constructor() {
        flags[msg.sender] = ADMIN;
    }

    receive() external payable {}

    function setPreferences(uint p) external {
        flags[msg.sender] = (flags[msg.sender] & ADMIN) | (p & 0x7f);
    }

    function sweep(uint n) external {
        require(flags[msg.sender] & ADMIN != 0, "admin");
        payable(msg.sender).transfer(n);
    }

    function wantsNewsletter(address a) external view returns (bool) {
        return flags[a] & 1 != 0;
    }
}
