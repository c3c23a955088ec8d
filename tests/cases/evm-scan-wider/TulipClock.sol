// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract TulipClock {
    address payable immutable grower = payable(msg.sender);
    uint immutable opened = block.timestamp;
    mapping(address => uint) public bulbs;

    event Sold(address buyer, uint price);

    function price() public view returns (uint) {
        uint d = (block.timestamp - opened) / 1 days;
        if (d >= 9) {
            return 0.1 ether;
        }
        return 1 ether - d * 0.1 ether;
    }

    function buy() external payable {
        require(msg.value == price(), "exact price");
        bulbs[msg.sender]++;
        emit Sold(msg.sender, msg.value);
    }

    function collect(uint n) external {
        require(msg.sender == grower);
        grower.transfer(n);
    }
}
