// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint n) external returns (bool);
    function transferFrom(
        address from,
        address to,
        uint n
    ) external returns (bool);
}
contract OneForOneMigration {
    IERC20 immutable old;
    uint public totalSupply;
    mapping(address => uint) public balanceOf;

    constructor(IERC20 t) {
        old = t;
    }

    function migrate(uint n) external {
        require(old.transferFrom(msg.sender, address(this), n));
        totalSupply += n;
        balanceOf[msg.sender] += n;
    }

    function revertMigration(uint n) external {
        balanceOf[msg.sender] -= n;
        totalSupply -= n;
        require(old.transfer(msg.sender, n));
    }
}
