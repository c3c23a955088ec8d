// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract Auction {
    enum Phase { Open, Closed, Settled }

    struct Bid {
        address bidder;
        uint96 amount;
    }

    address public immutable host = msg.sender;
    uint256 immutable deadline = block.timestamp + 3 days;
    uint256 public immutable firstBlock = block.number;
    Phase phase;
    Bid best;
    uint256 tips;
    uint256 strays;

    event Raised(address indexed bidder, uint256 amount);

    receive() external payable {
        tips += msg.value;
    }

    fallback() external {
        strays += 1;
    }

    function bid(uint96 amount) external {
        require(phase == Phase.Open && block.timestamp < deadline && amount > best.amount);
        best = Bid(msg.sender, amount);
        emit Raised(msg.sender, amount);
    }

    function close() external {
        require(phase == Phase.Open && block.timestamp >= deadline);
        phase = Phase.Closed;
    }

    function settle() external {
        require(phase == Phase.Closed && msg.sender == host);
        phase = Phase.Settled;
    }
}
