// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IReceiver {
    function onERC1155Received(
        address,
        address,
        uint,
        uint,
        bytes calldata
    ) external returns (bytes4);
}

contract SeedPacketsMended {
    mapping(address => uint) public reserved;
    mapping(uint => mapping(address => uint)) public packets;

    function reserve() external payable {
        require(msg.value == 1 ether);
        reserved[msg.sender]++;
    }

    function collect() external {
        uint n = reserved[msg.sender];
        require(n > 0);
        reserved[msg.sender] = 0;
        packets[1][msg.sender] += n;
        if (msg.sender.code.length > 0) {
            require(
                IReceiver(msg.sender).onERC1155Received(
                    msg.sender,
                    address(0),
                    1,
                    n,
                    ""
                ) == 0xf23a6e61
            );
        }
    }

    function sellBack(uint n) external {
        packets[1][msg.sender] -= n;
        payable(msg.sender).transfer(n * 1 ether);
    }
}
