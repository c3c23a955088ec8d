// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract BuilderEscrow {
    struct Deal {
        address builder;
        uint256 amount;
    }
    mapping(address => mapping(bytes32 => Deal)) public deals;
    mapping(address => uint256) public owed;

    function open(bytes32 ref, address builder) external payable {
        require(deals[msg.sender][ref].builder == address(0) && builder != address(0), "used");
        deals[msg.sender][ref] = Deal(builder, msg.value);
    }

    function release(bytes32 ref) external {
        Deal storage d = deals[msg.sender][ref];
        owed[d.builder] += d.amount;
        d.amount = 0;
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent, "payment failed");
    }
}
