// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract CrossReentry {
    mapping(address => uint256) credit;
    bool paying;

    function deposit() external payable {
        credit[msg.sender] += msg.value;
    }

    function give(address to, uint256 amount) external {
        credit[msg.sender] -= amount;
        credit[to] += amount;
    }

    function withdraw() external {
        require(!paying);
        paying = true;
        (bool ok,) = msg.sender.call{value: credit[msg.sender]}("");
        require(ok);
        credit[msg.sender] = 0;
        paying = false;
    }
}
