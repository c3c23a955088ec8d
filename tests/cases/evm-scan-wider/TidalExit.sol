// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract TidalExit {
    address payable immutable harbour = payable(msg.sender);
    mapping(address => uint) public moored;

    function feeBps() public view returns (uint) {
        return block.timestamp % 720;
    }

    function moor() external payable {
        moored[msg.sender] += msg.value;
    }

    function sail(uint n) external {
        moored[msg.sender] -= n;
        uint f = (n * feeBps()) / 10000;
        harbour.transfer(f);
        payable(msg.sender).transfer(n - f);
    }

    function isMoored(address a) external view returns (bool) {
        return moored[a] > 0;
    }
}
