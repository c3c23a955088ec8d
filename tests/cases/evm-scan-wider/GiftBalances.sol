// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Guarded {
    uint256 private status = 1;

    modifier nonReentrant() {
        require(status == 1, "busy");
        status = 2;
        _;
        status = 1;
    }
}
contract GiftBalances is Guarded {
    mapping(address => uint256) public credit;

    function load() external payable {
        credit[msg.sender] += msg.value;
    }

    function gift(address to, uint256 n) external {
        credit[msg.sender] -= n;
        credit[to] += n;
    }

    function redeem() external nonReentrant {
        (bool sent, ) = msg.sender.call{value: credit[msg.sender]}("");
        require(sent, "payment failed");
        credit[msg.sender] = 0;
    }
}
