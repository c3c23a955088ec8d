// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IReceiver {
    function onERC721Received(
        address,
        address,
        uint,
        bytes calldata
    ) external returns (bytes4);
}

contract PostcardMint {
    address immutable artist = msg.sender;
    mapping(uint => address) public ownerOf;
    mapping(address => uint) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint indexed id);

    function mint() external payable {
        require(msg.value == 0.05 ether && balanceOf[msg.sender] < 3);
        uint id = uint(
            keccak256(abi.encode(msg.sender, balanceOf[msg.sender]++))
        );
        ownerOf[id] = msg.sender;
        emit Transfer(address(0), msg.sender, id);
        if (msg.sender.code.length > 0) {
            require(
                IReceiver(msg.sender).onERC721Received(
                    msg.sender,
                    address(0),
                    id,
                    ""
                ) == 0x150b7a02
            );
        }
    }

    function withdraw(uint n) external {
        require(msg.sender == artist);
        payable(artist).transfer(n);
    }
}
