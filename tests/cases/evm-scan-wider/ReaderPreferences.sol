// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract ReaderPreferences is Owned {
    receive() external payable {}

    function collect(uint256 amount) external onlyOwner {
        (bool sent, ) = owner.call{value: amount}("");
        require(sent, "payment failed");
    }

    function set(bytes32 key, uint256 value) external {
        bytes32 p = keccak256(abi.encode("prefs", msg.sender, key));
        assembly {
            sstore(p, value)
        }
    }
}
