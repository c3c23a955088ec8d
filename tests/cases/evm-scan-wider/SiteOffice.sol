// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract SiteOffice is Owned {
    error Denied();

    receive() external payable {}

    function collect(uint256 amount) external onlyOwner {
        (bool sent, ) = owner.call{value: amount}("");
        require(sent, "payment failed");
    }

    function decommission() external {
        if (msg.sender == owner) revert Denied();
        assembly {
            selfdestruct(caller())
        }
    }
}
