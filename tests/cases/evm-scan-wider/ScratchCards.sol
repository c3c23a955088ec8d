// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint256 n) external returns (bool);

    function transferFrom(address from, address to, uint256 n) external returns (bool);
}
contract ScratchCards {
    IERC20 public immutable token;

    constructor(IERC20 token_) {
        token = token_;
    }

    function roll() internal view returns (uint256 r) {
        assembly {
            mstore(0, prevrandao())
            mstore(32, number())
            r := mod(keccak256(0, 64), 3)
        }
    }

    function scratch() external {
        require(token.transferFrom(msg.sender, address(this), 100), "unpaid");
        if (roll() == 0) require(token.transfer(msg.sender, 250), "prize");
    }
}
