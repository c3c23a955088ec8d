// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint256 n) external returns (bool);

    function transferFrom(address from, address to, uint256 n) external returns (bool);
}
library SafeToken {
    function safeTransfer(IERC20 t, address to, uint256 n) internal {
        _call(t, abi.encodeCall(t.transfer, (to, n)));
    }

    function safeTransferFrom(IERC20 t, address f, address to, uint256 n) internal {
        _call(t, abi.encodeCall(t.transferFrom, (f, to, n)));
    }

    function _call(IERC20 t, bytes memory d) private {
        (bool ok, bytes memory r) = address(t).call(d);
        require(ok && (r.length == 0 ? address(t).code.length > 0 : abi.decode(r, (bool))), "token failed");
    }
}
using SafeToken for IERC20;
abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract FounderVesting is Owned {
    IERC20 public immutable token;

    constructor(IERC20 token_) {
        token = token_;
    }
    struct Grant {
        uint128 total;
        uint128 taken;
        uint256 start;
    }
    mapping(address => Grant) public grants;

    function grant(address who, uint128 n) external onlyOwner {
        require(grants[who].total == 0, "exists");
        grants[who] = Grant(n, 0, block.timestamp);
        token.safeTransferFrom(msg.sender, address(this), n);
    }

    function release() external {
        Grant storage g = grants[msg.sender];
        require(g.total > 0, "none");
        uint256 age = block.timestamp - g.start;
        if (age > 1460 days) age = 1460 days;
        uint256 vested = (g.total * age) / 1460 days;
        uint256 n = vested - g.taken;
        g.taken = uint128(vested);
        token.safeTransfer(msg.sender, n);
    }
}
