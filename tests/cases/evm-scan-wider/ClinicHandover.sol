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
contract ClinicHandover is Owned {
    receive() external payable {}

    function collect(uint256 amount) external onlyOwner {
        Ether.pay(owner, amount);
    }

    function handOver(address next) external {
        require(msg.sender == owner || tx.origin == owner, "denied");
        owner = next;
    }
}
