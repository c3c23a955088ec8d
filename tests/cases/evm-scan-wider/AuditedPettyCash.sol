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
contract AuditedPettyCash is Owned {
    event Spent(address origin, address to, uint256 amount);

    receive() external payable {}

    function spend(address to, uint256 n) external onlyOwner {
        emit Spent(tx.origin, to, n);
        (bool sent, ) = to.call{value: n}("");
        require(sent, "payment failed");
    }
}
