// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Book {
    address desk = msg.sender;
    mapping(address => uint) public pot;
    function set(address a, uint v) external {
        require(msg.sender == desk);
        pot[a] = v;
    }
}

contract PensionDeskMended {
    Book public book = new Book();

    function contribute() external payable {
        book.set(msg.sender, book.pot(msg.sender) + msg.value);
    }

    function retire() external {
        uint v = book.pot(msg.sender);
        book.set(msg.sender, 0);
        (bool ok, ) = msg.sender.call{value: v}("");
        require(ok);
    }
}
