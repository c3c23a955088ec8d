// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract FlashDiscount is Owned {
    mapping(address => uint256) public orders;

    function order() external payable {
        require(msg.value == 0.6 ether, "amount");
        orders[msg.sender]++;
        (bool sent, ) = msg.sender.call{value: (block.timestamp % 60) * 0.005 ether}("");
        require(sent, "payment failed");
    }

    function collect(uint256 amount) external onlyOwner {
        (bool sent, ) = owner.call{value: amount}("");
        require(sent, "payment failed");
    }
}
