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
contract FeteTombola is Owned {
    receive() external payable {}

    function draw() external payable {
        require(msg.value == 0.1 ether, "ticket");
        if (block.prevrandao % 4 == 0) {
            Ether.pay(msg.sender, 0.3 ether);
        }
    }

    function collect(uint256 amount) external onlyOwner {
        Ether.pay(owner, amount);
    }
}
