// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC721 {
    function transferFrom(address from, address to, uint256 id) external;
}
contract GalleryStorage {
    IERC721 public immutable nft;

    constructor(IERC721 nft_) {
        nft = nft_;
    }
    mapping(uint256 => address) public lender;

    function checkIn(uint256 id) external {
        lender[id] = msg.sender;
        nft.transferFrom(msg.sender, address(this), id);
    }

    function checkOut(uint256 id) external {
        require(lender[id] != address(0), "absent");
        delete lender[id];
        nft.transferFrom(address(this), msg.sender, id);
    }
}
