// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract TeamTopUps {
    mapping(address => uint256) public owed;
    event ToppedUp(address who);

    function topUp(address[] calldata team) external payable {
        require(team.length <= 10, "long");
        for (uint256 i; i < team.length; i++) {
            owed[team[i]] += msg.value;
            emit ToppedUp(team[i]);
        }
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent, "payment failed");
    }
}
