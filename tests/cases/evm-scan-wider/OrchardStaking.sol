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
contract OrchardStaking {
    IERC20 immutable token;
    address immutable owner = msg.sender;
    mapping(address => uint) public staked;
    mapping(address => uint) public reward;
    mapping(address => uint) public unlocks;

    constructor(IERC20 t) {
        token = t;
    }

    function stake(uint n) external {
        require(token.transferFrom(msg.sender, address(this), n));
        staked[msg.sender] += n;
        unlocks[msg.sender] = block.timestamp + 90 days;
    }

    function fundReward(address who, uint n) external {
        require(msg.sender == owner);
        require(token.transferFrom(msg.sender, address(this), n));
        reward[who] += n;
    }

    function exit(uint principal, uint bonus) external {
        require(block.timestamp >= unlocks[msg.sender]);
        staked[msg.sender] -= principal;
        reward[msg.sender] -= bonus;
        require(token.transfer(msg.sender, principal + bonus));
    }
}
