// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract SeasonKitty {
    enum Phase {
        Open,
        Over
    }
    Phase public phase;
    mapping(address => uint256) public owed;

    function chipIn() external payable {
        require(phase == Phase.Open, "over");
        owed[msg.sender] += msg.value;
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        Ether.pay(msg.sender, amount);
    }

    function endSeason() external {
        phase = Phase.Over;
    }

    function windUp() external {
        require(phase == Phase.Over, "open");
        selfdestruct(payable(msg.sender));
    }
}
