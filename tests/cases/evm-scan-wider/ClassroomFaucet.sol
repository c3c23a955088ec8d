// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract ClassroomFaucet {
    address immutable teacher = msg.sender;
    uint constant DRIP = 0.01 ether;
    mapping(address => uint) public drips;
    mapping(address => uint) public nextAt;

    event Dripped(address pupil);

    function enrol(address pupil) external payable {
        require(msg.sender == teacher && msg.value % DRIP == 0);
        drips[pupil] += msg.value / DRIP;
    }

    function ready(address p) external view returns (bool) {
        return drips[p] > 0 && block.timestamp >= nextAt[p];
    }

    function drip() external {
        require(block.timestamp >= nextAt[msg.sender], "cooldown");
        drips[msg.sender]--;
        nextAt[msg.sender] = block.timestamp + 1 days;
        emit Dripped(msg.sender);
        payable(msg.sender).transfer(DRIP);
    }
}
