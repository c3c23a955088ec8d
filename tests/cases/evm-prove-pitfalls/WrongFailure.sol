// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract WrongFailure {
    function afterHugeMemory(uint256 offset) external pure {
        require(offset > 2**40 && offset < 2**41);
        assembly { mstore(offset, 1) }
        assert(offset == 0);
    }

    function afterPreimage(uint256 word) external pure {
        require(sha256(abi.encode(word)) == 0);
        assert(word == 0);
    }

    function afterEndlessGas() external view {
        require(gasleft() > 2**62);
        assert(msg.sender == address(0));
    }

    function withLittleGas() external view {
        assert(gasleft() > 50_000);
    }

    function afterFailedReplays(uint256 word) external pure {
        require(word == 7 || sha256(abi.encode(word)) == 0);
        assert(word == 0);
    }
}
