// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract WorkshopSeats {
    mapping(address => bool) public booked;
    uint256 public seats;
    uint256 public people;

    function reserve() external {
        if (!booked[msg.sender]) people++;
        booked[msg.sender] = true;
        seats++;
    }

    function cancel() external {
        require(booked[msg.sender], "none");
        booked[msg.sender] = false;
        people--;
        seats--;
        assert(seats == people);
    }
}
