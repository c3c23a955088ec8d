// SPDX-License-Identifier: MIT
pragma solidity ^0.5.17;

library SafeMath {
    function add(uint a, uint b) internal pure returns (uint c) {
        c = a + b;
        require(c >= a);
    }

    function sub(uint a, uint b) internal pure returns (uint) {
        require(b <= a);
        return a - b;
    }

    function mul(uint a, uint b) internal pure returns (uint c) {
        if (a == 0) return 0;
        c = a * b;
        require(c / a == b);
    }
}
interface IERC20 {
    function transfer(address to, uint n) external returns (bool);
    function transferFrom(
        address from,
        address to,
        uint n
    ) external returns (bool);
}
contract OldTokenLockerMended {
    using SafeMath for uint;
    IERC20 token;
    mapping(address => uint) public locked;
    mapping(address => uint) public until;

    constructor(IERC20 t) public {
        token = t;
    }

    function lock(uint n) external {
        require(token.transferFrom(msg.sender, address(this), n));
        locked[msg.sender] = locked[msg.sender].add(n);
        until[msg.sender] = now + 7 days;
    }

    function unlock() external {
        require(now >= until[msg.sender]);
        uint n = locked[msg.sender];
        locked[msg.sender] = 0;
        require(token.transfer(msg.sender, n));
    }
}
