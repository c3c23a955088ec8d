// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Entropy {
    uint nonce;
    function next() external returns (uint) {
        return uint(keccak256(abi.encode(block.prevrandao, nonce++)));
    }
}

contract OutsourcedCoin {
    Entropy public source = new Entropy();

    event Flip(address who, bool won);

    receive() external payable {}

    function flip(bool heads) external payable {
        require(msg.value > 0 && address(this).balance >= 2 * msg.value);
        bool won = (source.next() & 1 == 1) == heads;
        emit Flip(msg.sender, won);
        if (won) {
            payable(msg.sender).transfer(2 * msg.value);
        }
    }
}
