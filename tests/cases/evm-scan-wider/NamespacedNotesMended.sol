// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract NamespacedNotesMended {
    address public curator = msg.sender;

    function base(address a) public pure returns (bytes32) {
        return keccak256(abi.encode("notes.v1", a));
    }

    function write(uint page, bytes32 text) external {
        require(page < 16);
        bytes32 b = base(msg.sender);
        assembly {
            sstore(add(b, page), text)
        }
    }

    function replaceCurator(address c) external {
        require(msg.sender == curator);
        curator = c;
    }

    function firstPage(address a) external view returns (bytes32 t) {
        bytes32 b = base(a);
        assembly {
            t := sload(b)
        }
    }
}
