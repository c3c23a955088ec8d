// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract DirectMarket {
    struct Listing {
        address payable seller;
        uint256 price;
        address buyer;
    }

    mapping(uint256 => Listing) public listings;

    function list(uint256 id, uint256 price) external {
        require(listings[id].seller == address(0) && price > 0);
        listings[id] = Listing(payable(msg.sender), price, address(0));
    }

    function buy(uint256 id) external payable {
        Listing storage listing = listings[id];
        require(listing.price > 0 && msg.value == listing.price && listing.buyer == address(0));
        listing.buyer = msg.sender;
        listing.seller.transfer(msg.value);
    }
}
