// SPDX-License-Identifier: MIT
pragma solidity ^0.5.17;

contract SparseSeating {
    address payable host = msg.sender;
    bytes32[] public cards;

    event Placed(uint seat);

    function() external payable {}

    function place(uint seat, bytes32 name) external {
        if (seat >= cards.length) {
            cards.length = seat + 1;
        }
        cards[seat] = name;
        emit Placed(seat);
    }

    function collect() external {
        require(msg.sender == host);
        host.transfer(address(this).balance);
    }

    function seats() external view returns (uint) {
        return cards.length;
    }
}
