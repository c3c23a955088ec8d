// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract SignedMarginMended {
    mapping(address => int) public position;

    function fund() external payable {
        position[msg.sender] += int(msg.value);
    }

    function subscribe() external {
        position[msg.sender] -= 0.001 ether;
    }

    function withdraw(uint96 n) external {
        require(position[msg.sender] >= int(uint(n)));
        position[msg.sender] -= int(uint(n));
        payable(msg.sender).transfer(n);
    }

    function inArrears(address a) external view returns (bool) {
        return position[a] < 0;
    }

    function monthsCovered(address a) external view returns (int) {
        return position[a] / 0.001 ether;
    }
}
