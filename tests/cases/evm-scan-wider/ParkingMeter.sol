// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;
    error NotOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }
}
library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract ParkingMeter is Owned {
    mapping(address => uint256) public tickets;
    mapping(address => uint256) public owed;

    function park() external payable {
        require(msg.value == 0.02 ether, "amount");
        uint256 cost = (block.timestamp / 300) % 2 == 0 ? 0.01 ether : 0.02 ether;
        tickets[msg.sender]++;
        owed[owner] += cost;
        Ether.pay(msg.sender, msg.value - cost);
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        Ether.pay(msg.sender, amount);
    }
}
