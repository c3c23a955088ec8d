// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract OpenClub {
    mapping(address => bool) public member;
    mapping(address => uint256) public motto;

    constructor() {
        member[msg.sender] = true;
    }

    function join() external {
        member[msg.sender] = true;
    }

    function setMotto(uint256 chosen) external {
        require(member[msg.sender]);
        motto[msg.sender] = chosen;
    }
}
