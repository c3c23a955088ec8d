// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.4.24;

contract LengthUnderflow {
    uint256 fee = 3;
    uint256[] items;

    function add(uint256 item) public {
        require(items.length < 10);
        items.push(item);
    }

    function drop() public {
        items.length--;
    }

    function put(uint256 index, uint256 item) public {
        items[index] = item;
    }
}
