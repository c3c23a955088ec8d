// SPDX-License-Identifier: MIT
pragma solidity ^0.7.6;

contract RelayFriendlySafe {
    address owner = msg.sender;
    mapping(address => bool) public spender;

    modifier auth() {
        require(msg.sender == owner || tx.origin == owner);
        _;
    }

    receive() external payable {}

    function allow(address a) external auth {
        spender[a] = true;
    }

    function draw(uint n) external {
        require(spender[msg.sender]);
        msg.sender.transfer(n);
    }

    function available() external view returns (uint) {
        return address(this).balance;
    }
}
