// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract TranslationBounty is Owned {
    address public translator;
    uint256 public reward;
    string public text;

    function hire(address who) external payable onlyOwner {
        translator = who;
        reward += msg.value;
    }

    function reduce(uint256 n) external onlyOwner {
        reward -= n;
        (bool sent, ) = owner.call{value: n}("");
        require(sent, "payment failed");
    }

    function deliver(string calldata t) external {
        require(msg.sender == translator, "not hired");
        text = t;
        uint256 n = reward;
        reward = 0;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
