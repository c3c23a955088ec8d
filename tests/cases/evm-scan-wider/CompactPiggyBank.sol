// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Cast {
    error TooLarge();

    function to96(uint256 n) internal pure returns (uint96) {
        if (n > type(uint96).max) revert TooLarge();
        return uint96(n);
    }
}
contract CompactPiggyBank {
    using Cast for uint256;
    struct Account {
        uint96 balance;
        uint40 touched;
    }
    mapping(address => Account) public accounts;

    function save() external payable {
        accounts[msg.sender].balance += msg.value.to96();
        accounts[msg.sender].touched = uint40(block.timestamp);
    }

    function take(uint256 n) external {
        accounts[msg.sender].balance -= n.to96();
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
