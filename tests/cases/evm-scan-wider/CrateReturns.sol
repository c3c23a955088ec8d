// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract CrateReturns {
    mapping(uint => address) public holder;
    uint public next;

    function borrow() external payable {
        require(msg.value == 0.2 ether);
        holder[next++] = msg.sender;
    }

    function giveBack(uint[] calldata ids) external {
        require(ids.length <= 8);
        for (uint i; i < ids.length; i++) {
            require(holder[ids[i]] == msg.sender);
        }
        for (uint i; i < ids.length; i++) {
            delete holder[ids[i]];
        }
        payable(msg.sender).transfer(ids.length * 0.2 ether);
    }

    function isOut(uint id) external view returns (bool) {
        return holder[id] != address(0);
    }
}
