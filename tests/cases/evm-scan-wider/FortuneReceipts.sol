// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract FortuneReceipts is Owned {
    event Fortune(address who, uint256 number);
    mapping(address => uint256) public cookies;

    function buy() external payable {
        require(msg.value == 0.001 ether, "price");
        cookies[msg.sender]++;
        emit Fortune(
            msg.sender,
            uint256(keccak256(abi.encode(block.prevrandao, block.timestamp, msg.sender))) % 100
        );
    }

    function collect(uint256 amount) external onlyOwner {
        (bool sent, ) = owner.call{value: amount}("");
        require(sent, "payment failed");
    }
}
