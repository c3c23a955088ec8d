// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Visits {
    address public lastVisitor;
    function visit() external {
        lastVisitor = msg.sender;
    }
}

contract CollidingProxy {
    address public admin = msg.sender;
    address public logic = address(new Visits());

    receive() external payable {}

    function visit() external {
        (bool ok, ) = logic.delegatecall(msg.data);
        require(ok);
    }

    function withdraw() external {
        require(msg.sender == admin);
        payable(msg.sender).transfer(address(this).balance);
    }
}
