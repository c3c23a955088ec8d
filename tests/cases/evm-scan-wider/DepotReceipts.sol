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
contract DepotReceipts {
    IERC20 public immutable token;

    constructor(IERC20 token_) {
        token = token_;
    }
    mapping(address => uint256) public receipts;

    function deposit(IERC20 asset, uint256 n) external {
        asset.safeTransferFrom(msg.sender, address(this), n);
        receipts[msg.sender] += n;
    }

    function withdraw(uint256 n) external {
        receipts[msg.sender] -= n;
        token.safeTransfer(msg.sender, n);
    }
}
