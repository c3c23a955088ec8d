// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract BeaconLotto {
    address immutable oracle;
    uint immutable closes = block.timestamp + 7 days;
    uint public drawn;
    uint public pot;
    mapping(address => uint) public pick;
    mapping(uint => uint) public count;

    constructor(address o) {
        oracle = o;
    }

    function enter(uint n) external payable {
        require(
            block.timestamp < closes &&
                n >= 1 &&
                n <= 6 &&
                pick[msg.sender] == 0 &&
                msg.value == 0.1 ether
        );
        pick[msg.sender] = n;
        count[n]++;
        pot += msg.value;
    }

    function fulfil(uint word) external {
        require(
            msg.sender == oracle && block.timestamp >= closes && drawn == 0
        );
        drawn = (word % 6) + 1;
    }

    function claim() external {
        uint p = pick[msg.sender];
        require(drawn != 0 && p != 0);
        delete pick[msg.sender];
        if (count[drawn] == 0) {
            payable(msg.sender).transfer(0.1 ether);
        } else {
            require(p == drawn);
            payable(msg.sender).transfer(pot / count[drawn]);
        }
    }
}
