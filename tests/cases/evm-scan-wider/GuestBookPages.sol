// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract GuestBookPages {
    address[] public guests;
    mapping(address => bool) public signed;

    function sign() external {
        require(!signed[msg.sender], "signed");
        signed[msg.sender] = true;
        guests.push(msg.sender);
    }

    function count() external view returns (uint256) {
        return guests.length;
    }

    function page(uint256 from) external view returns (address[10] memory out) {
        for (uint256 i; i < 10 && from + i < guests.length; i++) out[i] = guests[from + i];
    }
}
