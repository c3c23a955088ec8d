// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC721 {
    function transferFrom(address from, address to, uint256 id) external;
}
contract PrivateArtSale {
    IERC721 public immutable nft;

    constructor(IERC721 nft_) {
        nft = nft_;
    }
    struct Offer {
        address seller;
        address buyer;
        uint256 price;
    }
    mapping(uint256 => Offer) public offers;
    mapping(address => uint256) public owed;

    function list(uint256 id, address buyer, uint256 price) external {
        nft.transferFrom(msg.sender, address(this), id);
        offers[id] = Offer(msg.sender, buyer, price);
    }

    function buy(uint256 id) external payable {
        Offer memory o = offers[id];
        require(msg.sender == o.buyer && msg.value == o.price, "terms");
        delete offers[id];
        owed[o.seller] += msg.value;
        nft.transferFrom(address(this), msg.sender, id);
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent, "payment failed");
    }
}
