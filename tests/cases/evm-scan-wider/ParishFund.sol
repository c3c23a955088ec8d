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
contract ParishFund is Owned {
    address public nominee;

    receive() external payable {}

    function nominate(address who) external onlyOwner {
        nominee = who;
    }

    function accept() external {
        require(nominee != address(0), "none");
        owner = msg.sender;
        delete nominee;
    }

    function collect(uint256 amount) external onlyOwner {
        Ether.pay(owner, amount);
    }
}
