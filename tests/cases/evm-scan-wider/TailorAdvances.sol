// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Guarded {
    uint256 private status = 1;

    modifier nonReentrant() {
        require(status == 1, "busy");
        status = 2;
        _;
        status = 1;
    }
}
library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract TailorAdvances is Guarded {
    struct Job {
        uint256 paid;
        string cloth;
    }
    mapping(address => Job) public jobs;

    function advance(string calldata cloth) external payable nonReentrant {
        jobs[msg.sender].paid += msg.value;
        jobs[msg.sender].cloth = cloth;
    }

    function refund(uint256 n) external nonReentrant {
        require(n <= jobs[msg.sender].paid, "too much");
        Ether.pay(msg.sender, n);
        jobs[msg.sender].paid -= n;
    }
}
