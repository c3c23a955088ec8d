// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Counter {
    mapping(address => uint) public hits;
    function hit() external {
        hits[msg.sender]++;
    }
}

contract SlottedProxy {
    bytes32 constant SLOT =
        0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc;
    address immutable admin = msg.sender;

    constructor() {
        _set(address(new Counter()));
    }

    function _set(address a) private {
        require(a.code.length > 0);
        assembly {
            sstore(SLOT, a)
        }
    }

    function upgrade(address a) external {
        require(msg.sender == admin);
        _set(a);
    }

    fallback() external {
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), sload(SLOT), 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) {
                revert(0, returndatasize())
            }
            return(0, returndatasize())
        }
    }
}
