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
contract PanicStakeMended {
    IERC20 immutable lp;
    struct Pos {
        uint amount;
        uint since;
    }
    mapping(address => Pos) public pos;

    constructor(IERC20 t) {
        lp = t;
    }

    function stake(uint n) external {
        require(lp.transferFrom(msg.sender, address(this), n));
        pos[msg.sender].amount += n;
        pos[msg.sender].since = block.timestamp;
    }

    function emergencyExit() external {
        uint n = pos[msg.sender].amount;
        delete pos[msg.sender];
        require(lp.transfer(msg.sender, n));
    }
}
