// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Vault {
    mapping(address => uint256) public balances;

    function deposit() external payable {
        balances[msg.sender] += msg.value;
    }

    function withdraw(address account) external {
        require(account == msg.sender);
        uint256 amount = balances[account];
        balances[account] = 0;
        payable(msg.sender).transfer(amount);
    }
}
