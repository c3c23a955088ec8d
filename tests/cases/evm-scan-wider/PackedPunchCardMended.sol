// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract PackedPunchCardMended {
    struct Card {
        uint32 punches;
        uint64 visits;
    }
    mapping(address => Card) public cards;

    function buy(uint32 n) external payable {
        require(msg.value == uint(n) * 0.01 ether);
        cards[msg.sender].punches += n;
    }

    function enter() external {
        Card storage c = cards[msg.sender];
        c.punches--;
        c.visits++;
    }

    function refund(uint32 n) external {
        cards[msg.sender].punches -= n;
        payable(msg.sender).transfer(uint(n) * 0.01 ether);
    }
}
