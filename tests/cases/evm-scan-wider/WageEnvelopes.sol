// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract WageEnvelopes is Owned {
    mapping(address => uint256) public wage;
    event Paid(address who, uint256 amount);

    function allot(address who) external payable onlyOwner {
        wage[who] += msg.value;
    }

    function release(address who) external onlyOwner {
        uint256 n = wage[who];
        wage[who] = 0;
        who.call{value: n}("");
        emit Paid(who, n);
    }
}
