// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract StudioAccounts {
    address public keeper = msg.sender;

    function isKeeper() public view returns (bool) {
        return msg.sender == keeper;
    }

    modifier restricted() {
        isKeeper();
        _;
    }

    receive() external payable {}

    function replace(address next) external restricted {
        keeper = next;
    }

    function pay(address to, uint256 n) external {
        require(isKeeper(), "denied");
        (bool sent, ) = to.call{value: n}("");
        require(sent, "payment failed");
    }
}
