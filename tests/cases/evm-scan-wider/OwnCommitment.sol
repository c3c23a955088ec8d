// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract OwnCommitment {
    mapping(address => bytes32) sealedWords;

    receive() external payable {}

    function seal(bytes32 digest) external {
        sealedWords[msg.sender] = digest;
    }

    function reveal(uint256 word) external {
        require(keccak256(abi.encode(word)) == sealedWords[msg.sender]);
        payable(msg.sender).transfer(address(this).balance);
    }
}
