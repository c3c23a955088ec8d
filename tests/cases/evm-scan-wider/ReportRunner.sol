// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;
    error NotOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }
}
contract ReportRunner is Owned {
    receive() external payable {}

    function collect(uint256 amount) external onlyOwner {
        (bool sent, ) = owner.call{value: amount}("");
        require(sent, "payment failed");
    }

    function report(address formatter, uint256 period) external returns (bytes memory) {
        (bool ok, bytes memory out) = formatter.delegatecall(
            abi.encodeWithSignature("format(uint256)", period)
        );
        require(ok, "failed");
        return out;
    }
}
