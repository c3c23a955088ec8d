// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract CouncilTimelock {
    address public immutable admin = msg.sender;
    mapping(bytes32 => uint) public ready;

    modifier onlyAdmin() {
        require(msg.sender == admin);
        _;
    }

    receive() external payable {}

    function schedule(address to, uint v, bytes calldata d) external onlyAdmin {
        ready[keccak256(abi.encode(to, v, d))] = block.timestamp + 2 days;
    }

    function cancel(bytes32 id) external onlyAdmin {
        delete ready[id];
    }

    function execute(address to, uint v, bytes calldata d) external onlyAdmin {
        bytes32 id = keccak256(abi.encode(to, v, d));
        require(ready[id] != 0 && block.timestamp >= ready[id]);
        delete ready[id];
        (bool ok, ) = to.call{value: v}(d);
        require(ok);
    }
}
