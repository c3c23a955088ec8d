// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract NarrowTypes {
    uint8 count;
    int8 level;
    uint16 neighbour = 7;
    int8 magnitude;
    int8 halved;
    int8 shifted;

    function add(uint8 amount) external {
        unchecked { count += amount; }
    }

    function set(int8 given) external {
        level = given;
        halved = given / 2;
        shifted = given >> 1;
        unchecked { magnitude = given < 0 ? -given : given; }
    }
}
