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
contract CourseCertificates is Owned {
    mapping(address => bool) public passed;
    mapping(uint256 => address) public ownerOf;

    function pass(address who) external onlyOwner {
        passed[who] = true;
    }

    function claim() external {
        uint256 id = uint160(msg.sender);
        require(passed[msg.sender] && ownerOf[id] == address(0), "denied");
        ownerOf[id] = msg.sender;
        if (msg.sender.code.length > 0)
            require(
                IReceiver(msg.sender).onERC721Received(msg.sender, address(0), id, "") ==
                    IReceiver.onERC721Received.selector,
                "refused"
            );
    }
}
