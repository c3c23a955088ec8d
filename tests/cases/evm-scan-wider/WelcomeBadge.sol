// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
interface IReceiver {
    function onERC721Received(address, address, uint256, bytes calldata) external returns (bytes4);
}
contract WelcomeBadge is Owned {
    mapping(uint256 => address) public ownerOf;
    mapping(address => uint256) public bonus;
    uint256 public nextId;

    function award(address who) external payable onlyOwner {
        bonus[who] += msg.value;
    }

    function claim() external {
        uint256 n = bonus[msg.sender];
        require(n > 0, "no award");
        uint256 id = ++nextId;
        ownerOf[id] = msg.sender;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
        if (msg.sender.code.length > 0)
            require(
                IReceiver(msg.sender).onERC721Received(msg.sender, address(0), id, "") ==
                    IReceiver.onERC721Received.selector,
                "refused"
            );
        delete bonus[msg.sender];
    }
}
