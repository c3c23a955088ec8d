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
contract PlaygroundAppeal is Owned {
    uint256 constant GOAL = 10 ether;
    uint256 public immutable ends = block.timestamp + 30 days;
    uint256 public raised;
    bool public paid;
    mapping(address => uint256) public pledged;

    function pledge() external payable {
        require(block.timestamp < ends, "closed");
        pledged[msg.sender] += msg.value;
        raised += msg.value;
    }

    function collect() external onlyOwner {
        require(block.timestamp >= ends && raised >= GOAL && !paid, "denied");
        paid = true;
        Ether.pay(owner, raised);
    }

    function refund() external {
        require(block.timestamp >= ends && raised < GOAL, "denied");
        uint256 n = pledged[msg.sender];
        pledged[msg.sender] = 0;
        Ether.pay(msg.sender, n);
    }
}
