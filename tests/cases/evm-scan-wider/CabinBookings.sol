// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract CabinBookings {
    struct Booking {
        address guest;
        uint96 paid;
        bool cancelled;
    }
    Booking[] public bookings;

    function book() external payable {
        require(msg.value == 1 ether, "rate");
        bookings.push(Booking(msg.sender, uint96(msg.value), false));
    }

    function cancel(uint256 id) external {
        Booking memory b = bookings[id];
        require(b.guest == msg.sender && !b.cancelled, "denied");
        b.cancelled = true;
        payable(msg.sender).transfer(b.paid);
    }
}
