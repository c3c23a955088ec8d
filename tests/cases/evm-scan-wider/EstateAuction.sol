// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract EstateAuction is Owned {
    uint256 public immutable closes = block.timestamp + 3 days;
    address public leader;
    uint256 public top;
    bool public settled;
    mapping(address => uint256) public owed;

    function bid() external payable {
        require(block.timestamp < closes && msg.value > top, "rejected");
        owed[leader] += top;
        leader = msg.sender;
        top = msg.value;
    }

    function settle() external onlyOwner {
        require(block.timestamp >= closes && !settled, "denied");
        settled = true;
        owed[owner] += top;
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent, "payment failed");
    }
}
