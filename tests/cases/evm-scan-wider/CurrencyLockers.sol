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
abstract contract Guarded {
    modifier nonReentrant() {
        assembly {
            if tload(0) {
                revert(0, 0)
            }
            tstore(0, 1)
        }
        _;
        assembly {
            tstore(0, 0)
        }
    }
}
contract CurrencyLockers is Guarded {
    mapping(IERC20 => mapping(address => uint256)) public held;

    function put(IERC20 t, uint256 n) external nonReentrant {
        t.safeTransferFrom(msg.sender, address(this), n);
        held[t][msg.sender] += n;
    }

    function take(IERC20 t, uint256 n) external nonReentrant {
        held[t][msg.sender] -= n;
        t.safeTransfer(msg.sender, n);
    }
}
