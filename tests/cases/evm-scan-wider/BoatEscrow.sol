// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract BoatEscrow {
    enum State {
        None,
        Funded,
        Disputed,
        Done
    }
    struct Deal {
        address seller;
        uint price;
        State state;
    }
    address immutable arbiter = msg.sender;
    mapping(address => Deal) public deals;
    mapping(address => uint) public owed;

    function fund(address seller) external payable {
        require(deals[msg.sender].state == State.None && seller != address(0));
        deals[msg.sender] = Deal(seller, msg.value, State.Funded);
    }

    function release() external {
        Deal storage d = deals[msg.sender];
        require(d.state == State.Funded);
        d.state = State.Done;
        owed[d.seller] += d.price;
    }

    function dispute() external {
        require(deals[msg.sender].state == State.Funded);
        deals[msg.sender].state = State.Disputed;
    }

    function rule(address buyer, bool refund) external {
        Deal storage d = deals[buyer];
        require(msg.sender == arbiter && d.state == State.Disputed);
        d.state = State.Done;
        owed[refund ? buyer : d.seller] += d.price;
    }

    function withdraw(uint n) external {
        owed[msg.sender] -= n;
        payable(msg.sender).transfer(n);
    }
}
