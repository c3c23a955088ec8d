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
contract MagazineSubscriptions is Owned {
    uint256 public fee = 0.01 ether;
    mapping(address => uint256) public paidUntil;

    function setFee(uint256 f) external onlyOwner {
        fee = f;
    }

    function renew() external payable {
        require(msg.value == fee, "fee");
        uint256 from = paidUntil[msg.sender] > block.timestamp ? paidUntil[msg.sender] : block.timestamp;
        paidUntil[msg.sender] = from + 30 days;
    }

    function collect(uint256 amount) external onlyOwner {
        Ether.pay(owner, amount);
    }
}
