// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract TwoDoorBond {
    mapping(address => uint) public bond;
    bool[2] busy;

    modifier lock(uint i) {
        require(!busy[i]);
        busy[i] = true;
        _;
        busy[i] = false;
    }

    function post() external payable lock(0) {
        bond[msg.sender] += msg.value;
    }

    function resign() external lock(0) {
        (bool ok, ) = msg.sender.call{value: bond[msg.sender]}("");
        require(ok);
        delete bond[msg.sender];
    }

    function reduce(uint n) external lock(1) {
        bond[msg.sender] -= n;
        payable(msg.sender).transfer(n);
    }
}
