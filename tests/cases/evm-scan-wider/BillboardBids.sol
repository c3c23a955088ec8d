// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract BillboardBids {
    error TooLow();
    address public leader;
    uint256 public top;
    string public slogan;
    event Outbid(address old, address next);

    function bid(string calldata s) external payable {
        if (msg.value <= top) revert TooLow();
        (address old, uint256 n) = (leader, top);
        leader = msg.sender;
        top = msg.value;
        slogan = s;
        emit Outbid(old, msg.sender);
        if (old != address(0)) payable(old).transfer(n);
    }
}
