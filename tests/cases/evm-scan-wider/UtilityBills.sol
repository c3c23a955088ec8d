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
contract UtilityBills {
    IERC20 public immutable token;

    constructor(IERC20 token_) {
        token = token_;
    }
    mapping(address => mapping(bytes32 => bool)) public paid;

    function pay(bytes32 bill, address supplier, uint256 n) external {
        require(!paid[msg.sender][bill], "paid");
        paid[msg.sender][bill] = true;
        uint256 fee = n / 100;
        token.safeTransferFrom(msg.sender, supplier, n - fee);
        token.safeTransferFrom(msg.sender, address(0xdead), fee);
    }
}
