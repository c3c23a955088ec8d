// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Ticket {
    address immutable office = msg.sender;
    mapping(address => uint256) public held;
    uint256 public issued;

    function issue(address to) external {
        require(msg.sender == office);
        held[to] += 1;
        issued += 1;
    }

    function tear() external {
        held[msg.sender] -= 1;
    }
}

contract Office {
    address immutable manager = msg.sender;
    Ticket ticket = new Ticket();
    uint256 sold;

    function buy() external payable {
        require(msg.value == 1 gwei && sold < 3);
        sold += 1;
        ticket.issue(msg.sender);
    }

    function invite(address guest) external {
        require(msg.sender == manager);
        ticket.issue(guest);
    }
}

contract Deployer {
    Office office = new Office();
}
