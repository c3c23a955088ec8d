// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract PopUpStall is Owned {
    mapping(address => uint256) public bought;

    function buy() external payable {
        require(msg.value == 0.1 ether, "price");
        bought[msg.sender]++;
    }

    function collect(uint256 amount) external onlyOwner {
        (bool sent, ) = owner.call{value: amount}("");
        require(sent, "payment failed");
    }

    function close(address payable to) external {
        selfdestruct(to);
    }
}
