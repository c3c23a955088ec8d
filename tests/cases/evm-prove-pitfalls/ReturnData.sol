// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface Source {
    function price() external view returns (uint256);
}

contract ReturnData {
    uint256 rawSize;
    uint256 decodedSize = 32;

    function probe(address target) external {
        assembly {
            if iszero(staticcall(gas(), target, 0, 0, 0, 0)) { revert(0, 0) }
            sstore(rawSize.slot, returndatasize())
        }
    }

    function quote(Source source) external {
        source.price();
        assembly { sstore(decodedSize.slot, returndatasize()) }
    }
}
