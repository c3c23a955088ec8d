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
contract AisleLabels is Owned {
    uint256[32] public labels;

    receive() external payable {}

    function collect(uint256 amount) external onlyOwner {
        Ether.pay(owner, amount);
    }

    function label(uint256 shelf, uint256 code) external {
        require(shelf < 32, "range");
        assembly {
            sstore(add(labels.slot, shelf), code)
        }
    }
}
