// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract SealedBugBounty {
    address immutable sponsor = msg.sender;
    uint immutable revealFrom = block.timestamp + 7 days;
    mapping(address => bytes32) public sealedBy;
    mapping(address => bool) public revealed;
    mapping(address => uint) public prize;

    function commit(bytes32 h) external {
        require(block.timestamp < revealFrom);
        sealedBy[msg.sender] = h;
    }

    function reveal(bytes32 report, bytes32 salt) external {
        require(
            block.timestamp >= revealFrom &&
                sealedBy[msg.sender] ==
                keccak256(abi.encode(msg.sender, report, salt))
        );
        revealed[msg.sender] = true;
    }

    function award(address to) external payable {
        require(msg.sender == sponsor && revealed[to]);
        prize[to] += msg.value;
    }

    function claim(uint n) external {
        prize[msg.sender] -= n;
        payable(msg.sender).transfer(n);
    }
}
