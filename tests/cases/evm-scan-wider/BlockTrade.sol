// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint n) external returns (bool);
    function transferFrom(
        address from,
        address to,
        uint n
    ) external returns (bool);
}
contract BlockTrade {
    IERC20 immutable token;
    struct Order {
        uint size;
        uint price;
    }
    mapping(address => mapping(address => Order)) public orders;
    mapping(address => uint) public proceeds;

    constructor(IERC20 t) {
        token = t;
    }

    function make(address taker, uint size, uint price) external {
        require(size > 0 && orders[msg.sender][taker].size == 0);
        orders[msg.sender][taker] = Order(size, price);
        require(token.transferFrom(msg.sender, address(this), size));
    }

    function take(address maker, uint size) external payable {
        Order memory o = orders[maker][msg.sender];
        require(size > 0 && o.size == size && o.price == msg.value);
        delete orders[maker][msg.sender];
        proceeds[maker] += msg.value;
        require(token.transfer(msg.sender, size));
    }

    function withdraw(uint n) external {
        proceeds[msg.sender] -= n;
        payable(msg.sender).transfer(n);
    }
}
