// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract TimberTender {
    uint public immutable revealFrom = block.timestamp + 2 days;
    struct Bid {
        bytes32 seal;
        uint offer;
        bool opened;
    }
    mapping(address => Bid) public bids;
    uint public highest;

    function seal(bytes32 h) external payable {
        require(
            block.timestamp < revealFrom &&
                h != 0 &&
                bids[msg.sender].seal == 0 &&
                msg.value == 0.5 ether
        );
        bids[msg.sender].seal = h;
    }

    function reveal(uint offer, bytes32 salt) external {
        Bid storage b = bids[msg.sender];
        require(block.timestamp >= revealFrom && !b.opened);
        require(b.seal == keccak256(abi.encode(msg.sender, offer, salt)));
        b.opened = true;
        b.offer = offer;
        if (offer > highest && block.timestamp < revealFrom + 2 days) {
            highest = offer;
        }
        payable(msg.sender).transfer(0.5 ether);
    }
}
