// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract WholeShares {
    uint constant UNIT = 1 ether;
    mapping(address => uint) public shares;

    function join() external payable {
        require(msg.value % UNIT == 0);
        shares[msg.sender] += msg.value / UNIT;
    }

    function preview(uint assets) public pure returns (uint) {
        return assets / UNIT;
    }

    function withdraw(uint assets) external {
        uint s = preview(assets);
        shares[msg.sender] -= s;
        payable(msg.sender).transfer(assets);
    }

    function maxWithdraw(address a) external view returns (uint) {
        return shares[a] * UNIT;
    }
}
