// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract AtomicLeg {
    struct Lock {
        address from;
        address to;
        bytes32 hash;
        uint value;
        uint until;
    }
    mapping(bytes32 => Lock) public locks;

    function lock(address to, bytes32 h) external payable returns (bytes32 id) {
        id = keccak256(abi.encode(msg.sender, to, h, msg.value));
        require(msg.value > 0 && locks[id].value == 0);
        locks[id] = Lock(
            msg.sender,
            to,
            h,
            msg.value,
            block.timestamp + 2 days
        );
    }

    function redeem(bytes32 id, bytes32 secret) external {
        Lock memory l = locks[id];
        require(
            msg.sender == l.to &&
                block.timestamp < l.until &&
                sha256(abi.encode(secret)) == l.hash
        );
        delete locks[id];
        payable(l.to).transfer(l.value);
    }

    function refund(bytes32 id) external {
        Lock memory l = locks[id];
        require(msg.sender == l.from && block.timestamp >= l.until);
        delete locks[id];
        payable(l.from).transfer(l.value);
    }
}
