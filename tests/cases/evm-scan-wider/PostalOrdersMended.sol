// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IBox {
    function deliver(address from) external payable;
}

contract PostalOrdersMended {
    mapping(address => uint) public credit;

    function load() external payable {
        credit[msg.sender] += msg.value;
    }

    function post(IBox box, uint n) external {
        credit[msg.sender] -= n;
        try box.deliver{value: n}(msg.sender) {} catch {
            revert("undelivered");
        }
    }

    function unload(uint n) external {
        credit[msg.sender] -= n;
        payable(msg.sender).transfer(n);
    }

    function canAfford(address a, uint n) external view returns (bool) {
        return credit[a] >= n;
    }
}
