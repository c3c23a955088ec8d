// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract LaundryCard {
    mapping(address => uint256) public credit;
    event Closed(address who, uint256 amount);
    event Loaded(address who, uint256 amount);

    function load() external payable {
        credit[msg.sender] += msg.value;
        emit Loaded(msg.sender, msg.value);
    }

    function close() external {
        uint256 n = credit[msg.sender];
        require(n > 0, "empty");
        payable(msg.sender).transfer(n);
        credit[msg.sender] = 0;
        emit Closed(msg.sender, n);
    }
}
