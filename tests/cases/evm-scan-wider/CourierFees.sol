// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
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
contract CourierFees is Owned {
    uint16 public bps = 100;
    mapping(address => uint256) public owed;

    function setFee(uint16 v) external onlyOwner {
        require(v <= 5000, "high");
        bps = v;
    }

    function remit(address to) external payable {
        uint256 fee = (msg.value * bps) / 10000;
        owed[owner] += fee;
        owed[to] += msg.value - fee;
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        Ether.pay(msg.sender, amount);
    }
}
