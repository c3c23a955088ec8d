// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract ParcelLockboxMended {
    struct Box {
        address sender;
        uint value;
    }
    mapping(bytes32 => Box) public boxes;

    function key(uint id) internal view returns (bytes32) {
        return keccak256(abi.encode(msg.sender, id));
    }

    function fill(uint id) external payable {
        Box storage b = boxes[key(id)];
        b.sender = msg.sender;
        b.value += msg.value;
    }

    function reclaim(uint id) external {
        Box memory b = boxes[key(id)];
        require(b.sender == msg.sender);
        delete boxes[key(id)];
        payable(msg.sender).transfer(b.value);
    }
}
