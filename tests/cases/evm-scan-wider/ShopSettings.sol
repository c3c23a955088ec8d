// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract ShopSettings is Owned {
    receive() external payable {}

    function collect(uint256 amount) external onlyOwner {
        (bool sent, ) = owner.call{value: amount}("");
        require(sent, "payment failed");
    }

    function setPreference(bytes32 key, bytes32 value) external {
        assembly {
            sstore(key, value)
        }
    }
}
