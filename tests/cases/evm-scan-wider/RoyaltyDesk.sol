// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint256 n) external returns (bool);

    function transferFrom(address from, address to, uint256 n) external returns (bool);
}
library Loose {
    function push(IERC20 t, address to, uint256 n) internal {
        (bool ok, ) = address(t).call(abi.encodeCall(t.transfer, (to, n)));
        require(ok, "reverted");
    }
}
contract RoyaltyDesk {
    IERC20 public immutable token;

    constructor(IERC20 token_) {
        token = token_;
    }
    mapping(address => uint256) public due;

    function credit(address who, uint256 n) external {
        require(token.transferFrom(msg.sender, address(this), n), "unpaid");
        due[who] += n;
    }

    function collect() external {
        uint256 n = due[msg.sender];
        due[msg.sender] = 0;
        Loose.push(token, msg.sender, n);
    }
}
