// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC721 {
    function transferFrom(address from, address to, uint256 id) external;
}
contract FrameCloakroom {
    IERC721 public immutable nft;

    constructor(IERC721 nft_) {
        nft = nft_;
    }
    mapping(uint256 => address) public lender;

    function checkIn(uint256 id) external {
        nft.transferFrom(msg.sender, address(this), id);
        lender[id] = msg.sender;
    }

    function checkOut(uint256 id) external {
        require(lender[id] == msg.sender, "not yours");
        delete lender[id];
        nft.transferFrom(address(this), msg.sender, id);
    }
}
