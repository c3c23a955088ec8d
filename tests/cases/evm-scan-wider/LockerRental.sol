// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract LockerRental {
    uint256 constant RATE = 0.01 ether;
    mapping(address => uint256) public daysLeft;
    event Rented(address who, uint256 count);

    function rent(uint256 n) external payable {
        require(msg.value == uint256(uint8(n)) * RATE, "amount");
        daysLeft[msg.sender] += n;
        emit Rented(msg.sender, n);
    }

    function giveBack(uint256 n) external {
        daysLeft[msg.sender] -= n;
        (bool sent, ) = msg.sender.call{value: n * RATE}("");
        require(sent, "payment failed");
    }
}
