// SPDX-License-Identifier: MIT
pragma solidity ^0.5.17;

contract Mortal {
    address payable owner = msg.sender;
    modifier onlyOwner() {
        require(msg.sender == owner);
        _;
    }

    function kill() public onlyOwner {
        selfdestruct(owner);
    }
}

contract OverriddenKillMended is Mortal {
    event Closed(uint balance);

    function fund() external payable onlyOwner {}

    function kill() public onlyOwner {
        emit Closed(address(this).balance);
        selfdestruct(msg.sender);
    }
}
