// SPDX-License-Identifier: MIT
pragma solidity ^0.5.17;

contract DormantPurse {
    address payable public owner = msg.sender;
    address public heir;
    uint public seen = now;

    function() external payable {}

    function ping(address h) external {
        require(msg.sender == owner);
        heir = h;
        seen = now;
    }

    function spend(uint n) external {
        require(msg.sender == owner);
        seen = now;
        owner.transfer(n);
    }

    function inherit() external {
        require(now > seen + 90 days);
        selfdestruct(msg.sender);
    }
}
