// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract MealAllowance {
    mapping(address => uint256) public credit;
    event Spent(address who, uint256 amount);

    function load() external payable {
        credit[msg.sender] += msg.value;
    }

    function spend(uint256 n) external {
        require(credit[msg.sender] > 0, "empty");
        unchecked {
            credit[msg.sender] -= n;
        }
        Ether.pay(msg.sender, n);
        emit Spent(msg.sender, n);
    }
}
