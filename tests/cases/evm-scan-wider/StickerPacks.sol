// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;
    error NotOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }
}
contract StickerPacks is Owned {
    enum Rarity {
        Common,
        Rare,
        Gold
    }
    struct Sticker {
        address holder;
        Rarity rarity;
    }
    Sticker[] public stickers;

    function open() external payable {
        require(msg.value == 0.01 ether, "price");
        uint256 r = uint256(keccak256(abi.encode(blockhash(block.number - 1), msg.sender))) % 10;
        stickers.push(
            Sticker(
                msg.sender,
                r == 0
                    ? Rarity.Gold
                    : r < 4
                        ? Rarity.Rare
                        : Rarity.Common
            )
        );
    }

    function collect(uint256 amount) external onlyOwner {
        (bool sent, ) = owner.call{value: amount}("");
        require(sent, "payment failed");
    }
}
