// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract CrewTips {
    mapping(address => uint256) public owed;

    function tip(address[] calldata crew, uint256[] calldata amounts) external payable {
        require(crew.length == amounts.length && crew.length <= 8, "length");
        uint256 sum;
        for (uint256 i; i < crew.length; ) {
            sum += amounts[i];
            owed[crew[i]] += amounts[i];
            unchecked {
                ++i;
            }
        }
        require(sum == msg.value, "total");
    }

    function draw(uint256 n) external {
        owed[msg.sender] -= n;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
    }
}
