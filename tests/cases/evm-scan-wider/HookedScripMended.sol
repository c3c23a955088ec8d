// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface ISender {
    function tokensToSend(address to, uint n) external;
}

contract HookedScripMended {
    mapping(address => uint) public balanceOf;
    mapping(address => bool) public hooked;

    function wrap() external payable {
        balanceOf[msg.sender] += msg.value;
    }

    function send(address to, uint n, bool notify) external {
        if (notify) {
            ISender(msg.sender).tokensToSend(to, n);
        }
        uint had = balanceOf[msg.sender];
        balanceOf[msg.sender] = had - n;
        balanceOf[to] += n;
    }

    function unwrap(uint n) external {
        balanceOf[msg.sender] -= n;
        payable(msg.sender).transfer(n);
    }
}
