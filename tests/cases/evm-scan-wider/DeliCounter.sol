// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract DeliCounter {
    uint8 public ticket = 254;
    event Called(address who, uint8 number);

    function next() external returns (uint8) {
        unchecked {
            ticket++;
        }
        emit Called(msg.sender, ticket);
        return ticket;
    }

    function ahead(uint8 mine) external view returns (uint8) {
        unchecked {
            return mine - ticket;
        }
    }
}
