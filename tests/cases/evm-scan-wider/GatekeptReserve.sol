// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Authority {
    address admin;
    constructor(address a) {
        admin = a;
    }
    function permitted() external view returns (bool) {
        return tx.origin == admin;
    }
}

contract GatekeptReserve {
    Authority public authority = new Authority(msg.sender);

    receive() external payable {}

    function release(address payable to, uint n) external {
        require(authority.permitted(), "denied");
        to.transfer(n);
    }

    function reserve() external view returns (uint) {
        return address(this).balance;
    }
}
