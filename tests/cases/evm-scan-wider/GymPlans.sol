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
contract GymPlans {
    IERC20 immutable coin;
    address immutable gym = msg.sender;
    mapping(uint8 => uint) public price;
    mapping(address => mapping(uint8 => uint)) public until;

    constructor(IERC20 c) {
        coin = c;
    }

    function addPlan(uint8 id, uint p) external {
        require(msg.sender == gym && price[id] == 0);
        price[id] = p;
    }

    function renew(uint8 id, uint8 months) external {
        require(price[id] > 0 && months > 0);
        uint t = until[msg.sender][id];
        if (t < block.timestamp) {
            t = block.timestamp;
        }
        until[msg.sender][id] = t + uint(months) * 30 days;
        require(coin.transferFrom(msg.sender, gym, price[id] * months));
    }
}
