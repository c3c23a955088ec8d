// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract ToolHireBonds {
    mapping(address => uint256) public bond;
    error Refused();

    function lodge() external payable {
        bond[msg.sender] += msg.value;
    }

    function reclaim() external {
        uint256 n = bond[msg.sender];
        bond[msg.sender] = 0;
        bool ok;
        assembly {
            ok := call(gas(), caller(), n, 0, 0, 0, 0)
        }
        if (!ok) revert Refused();
    }
}
