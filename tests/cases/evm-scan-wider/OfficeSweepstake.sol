// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract OfficeSweepstake {
    address public waiting;
    mapping(address => uint256) public owed;

    function enter() external payable {
        require(msg.value == 1 ether, "stake");
        if (waiting == address(0)) {
            waiting = msg.sender;
            return;
        }
        uint256 r = uint256(keccak256(abi.encodePacked(block.timestamp, block.number, block.coinbase)));
        owed[r & 1 == 0 ? waiting : msg.sender] += 2 ether;
        delete waiting;
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent, "payment failed");
    }
}
