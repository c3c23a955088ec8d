// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract WrappedTill {
    mapping(address => uint256) public balanceOf;
    event Transfer(address indexed from, address indexed to, uint256 value);

    receive() external payable {
        balanceOf[msg.sender] += msg.value;
    }

    function transfer(address to, uint256 n) external returns (bool) {
        balanceOf[msg.sender] -= n;
        balanceOf[to] += n;
        emit Transfer(msg.sender, to, n);
        return true;
    }

    function unwrap(uint256 n) external {
        balanceOf[msg.sender] -= n;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
