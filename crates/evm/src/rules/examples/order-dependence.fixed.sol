// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Tickets {
    address payable immutable seller = payable(msg.sender);
    uint256 public price = 0.1 ether;
    mapping(address => uint256) public tickets;

    function setPrice(uint256 newPrice) external {
        require(msg.sender == seller);
        price = newPrice;
    }

    function buy() external payable {
        require(msg.value == price);
        tickets[msg.sender] += 1;
        seller.transfer(price);
    }
}
