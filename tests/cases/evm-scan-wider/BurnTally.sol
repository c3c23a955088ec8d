// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract BurnTally {
    uint public issued;
    uint public reserve = 1000;
    mapping(address => uint) public held;

    function take(uint n) external {
        require(n <= 10);
        reserve -= n;
        issued += n;
        held[msg.sender] += n;
        _check();
    }

    function giveBack(uint n) external {
        held[msg.sender] -= n;
        reserve += n;
    }

    function _check() private view {
        assert(issued + reserve == 1000);
    }
}
