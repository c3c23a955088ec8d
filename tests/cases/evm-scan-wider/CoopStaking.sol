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
contract CoopStaking {
    IERC20 public immutable token;

    constructor(IERC20 token_) {
        token = token_;
    }
    mapping(address => uint256) public staked;
    mapping(address => uint256) public since;
    mapping(address => uint256) public seniority;

    modifier accrue() {
        seniority[msg.sender] += staked[msg.sender] * ((block.timestamp - since[msg.sender]) / 1 days);
        since[msg.sender] = block.timestamp;
        _;
    }

    function stake(uint96 n) external accrue {
        token.safeTransferFrom(msg.sender, address(this), n);
        staked[msg.sender] += n;
    }

    function unstake(uint256 n) external accrue {
        staked[msg.sender] -= n;
        token.safeTransfer(msg.sender, n);
    }
}
