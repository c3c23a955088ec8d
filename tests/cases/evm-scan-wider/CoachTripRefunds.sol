// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;
    error NotOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }
}
contract CoachTripRefunds is Owned {
    address[] public passengers;

    function book() external payable {
        require(msg.value == 0.1 ether, "fare");
        passengers.push(msg.sender);
    }

    function callOff() external onlyOwner {
        while (passengers.length > 0) {
            address p = passengers[passengers.length - 1];
            passengers.pop();
            payable(p).transfer(0.1 ether);
        }
    }
}
