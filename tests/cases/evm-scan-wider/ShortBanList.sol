// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract ShortBanList {
    address[5] banned;

    function close() external {
        for (uint256 i; i < banned.length; i++) {
            if (banned[i] == msg.sender) return;
        }
        selfdestruct(payable(msg.sender));
    }
}
