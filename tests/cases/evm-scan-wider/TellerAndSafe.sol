// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Safe {
    address public immutable teller = msg.sender;

    function store() external payable {
        require(msg.sender == teller, "denied");
    }

    function release(address to, uint256 n) external {
        require(msg.sender == teller, "denied");
        (bool sent, ) = to.call{value: n}("");
        require(sent, "payment failed");
    }
}
contract TellerAndSafe {
    Safe public immutable safe = new Safe();
    mapping(address => uint256) public held;

    function deposit() external payable {
        held[msg.sender] += msg.value;
        safe.store{value: msg.value}();
    }

    function withdraw(uint256 n) external {
        held[msg.sender] -= n;
        safe.release(msg.sender, n);
    }
}
