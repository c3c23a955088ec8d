// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC721 {
    function transferFrom(address, address, uint) external;
}

contract CollectorOffers {
    IERC721 immutable art;
    mapping(address => mapping(uint => uint)) public offers;

    constructor(IERC721 a) {
        art = a;
    }

    function offer(uint id) external payable {
        require(offers[msg.sender][id] == 0);
        offers[msg.sender][id] = msg.value;
    }

    function retract(uint id) external {
        uint n = offers[msg.sender][id];
        require(n > 0);
        delete offers[msg.sender][id];
        payable(msg.sender).transfer(n);
    }

    function accept(address buyer, uint id, uint price) external {
        require(price > 0 && offers[buyer][id] == price);
        delete offers[buyer][id];
        art.transferFrom(msg.sender, buyer, id);
        payable(msg.sender).transfer(price);
    }
}
