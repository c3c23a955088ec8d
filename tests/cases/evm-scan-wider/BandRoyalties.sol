// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract BandRoyalties {
    address public immutable singer = msg.sender;
    address public immutable drummer;
    mapping(address => uint256) public owed;

    constructor(address d) {
        drummer = d;
    }

    receive() external payable {
        uint256 part = (msg.value * 60) / 100;
        owed[singer] += part;
        owed[drummer] += msg.value - part;
        assert(part <= msg.value);
    }

    function draw(uint256 n) external {
        owed[msg.sender] -= n;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
