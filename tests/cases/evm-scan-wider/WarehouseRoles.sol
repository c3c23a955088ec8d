// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract WarehouseRoles {
    mapping(address => bool) public admin;

    constructor() {
        admin[msg.sender] = true;
    }

    modifier onlyAdmin() {
        require(admin[msg.sender], "denied");
        _;
    }

    receive() external payable {}

    function grant(address sponsor, address who) external {
        require(admin[sponsor], "denied");
        admin[who] = true;
    }

    function spend(address to, uint256 n) external onlyAdmin {
        (bool sent, ) = to.call{value: n}("");
        require(sent, "payment failed");
    }
}
