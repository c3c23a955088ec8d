// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract ShoppingLists {
    mapping(address => uint256[]) private envelopes;

    function setAside() external payable {
        envelopes[msg.sender].push(msg.value);
    }

    function count(address who) external view returns (uint256) {
        return envelopes[who].length;
    }

    function emptyAll() external {
        uint256 sum;
        uint256[] storage list = envelopes[msg.sender];
        for (uint256 i; i < list.length; i++) sum += list[i];
        delete envelopes[msg.sender];
        (bool sent, ) = msg.sender.call{value: sum}("");
        require(sent, "payment failed");
    }
}
