// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract FleetFuelFund {
    mapping(address => bool) public staff;
    error NotStaff();

    constructor() {
        staff[msg.sender] = true;
    }

    receive() external payable {}

    function _actor() internal view returns (address) {
        return tx.origin;
    }

    function refuel(address station, uint256 n) external {
        if (!staff[_actor()]) revert NotStaff();
        (bool sent, ) = station.call{value: n}("");
        require(sent, "payment failed");
    }
}
