// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract StickyApprovalMended {
    mapping(uint => address) public ownerOf;
    mapping(uint => address) public getApproved;
    mapping(address => uint) public balanceOf;
    uint public minted;

    event Transfer(address indexed from, address indexed to, uint indexed id);

    function mint() external {
        ownerOf[++minted] = msg.sender;
        balanceOf[msg.sender]++;
        emit Transfer(address(0), msg.sender, minted);
    }

    function approve(address to, uint id) external {
        require(ownerOf[id] == msg.sender);
        getApproved[id] = to;
    }

    function transferFrom(address f, address t, uint id) external {
        require(ownerOf[id] == f && t != address(0));
        require(msg.sender == f || msg.sender == getApproved[id]);
        delete getApproved[id];
        balanceOf[f]--;
        balanceOf[t]++;
        ownerOf[id] = t;
        emit Transfer(f, t, id);
    }
}
