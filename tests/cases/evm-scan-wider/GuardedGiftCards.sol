// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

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
contract GuardedGiftCards is Guarded {
    mapping(address => uint256) public credit;

    function load() external payable nonReentrant {
        credit[msg.sender] += msg.value;
    }

    function redeem() external nonReentrant {
        (bool sent, ) = msg.sender.call{value: credit[msg.sender]}("");
        require(sent, "payment failed");
        credit[msg.sender] = 0;
    }
}
