// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract ThreeWaySplit {
    address[3] public partners;
    mapping(address => uint256) public owed;

    constructor(address a, address b) {
        partners = [msg.sender, a, b];
    }

    function share() external payable {
        uint256 part = msg.value / 3;
        for (uint256 i; i < 3; i++) owed[partners[i]] += part;
        assert(part * 3 == msg.value);
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        Ether.pay(msg.sender, amount);
    }
}
