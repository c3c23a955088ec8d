// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract TallyLogic {
    mapping(address => uint256) public visits;

    function visit() external {
        visits[msg.sender]++;
    }
}
contract TallyProxy {
    address public immutable logic = address(new TallyLogic());
    fallback() external {
        address target = logic;
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), target, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) {
                revert(0, returndatasize())
            }
            return(0, returndatasize())
        }
    }
}
