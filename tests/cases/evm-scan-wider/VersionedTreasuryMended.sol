// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract VersionedTreasuryMended {
    uint8 version;
    address public governor;

    modifier reinitializer(uint8 v) {
        require(version < v);
        version = v;
        _;
    }

    constructor() {
        initialize(msg.sender);
    }

    function initialize(address g) public reinitializer(1) {
        governor = g;
    }

    function initializeV2(address g) external reinitializer(2) {
        require(msg.sender == governor);
        governor = g;
    }

    receive() external payable {}

    function spend(uint n) external {
        require(msg.sender == governor);
        payable(msg.sender).transfer(n);
    }
}
