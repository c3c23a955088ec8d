// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract ChaletBookings {
    struct Booking {
        uint96 paid;
        bool cancelled;
    }
    mapping(address => Booking[]) public bookings;

    function book() external payable {
        require(msg.value == 1 ether, "rate");
        bookings[msg.sender].push(Booking(uint96(msg.value), false));
    }

    function cancel(uint256 id) external {
        Booking storage b = bookings[msg.sender][id];
        require(!b.cancelled, "done");
        b.cancelled = true;
        Ether.pay(msg.sender, b.paid);
    }
}
