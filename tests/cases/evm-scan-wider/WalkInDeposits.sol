// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract WalkInDeposits {
    mapping(address => uint256) public owed;

    modifier inPerson() {
        require(msg.sender == tx.origin, "no contracts");
        _;
    }

    function lodge() external payable inPerson {
        owed[msg.sender] += msg.value;
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        Ether.pay(msg.sender, amount);
    }
}
