// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;
    error NotOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }
}
library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract ConcertRefunds is Owned {
    bool public cancelled;
    uint256 public immutable showtime = block.timestamp + 14 days;
    mapping(address => uint256) public paid;

    function buy() external payable {
        require(!cancelled && block.timestamp < showtime && msg.value == 0.05 ether, "denied");
        paid[msg.sender] += msg.value;
    }

    function cancel() external onlyOwner {
        require(block.timestamp < showtime, "late");
        cancelled = true;
    }

    function refund() external {
        require(cancelled, "on");
        uint256 n = paid[msg.sender];
        paid[msg.sender] = 0;
        Ether.pay(msg.sender, n);
    }

    function collect(uint256 n) external onlyOwner {
        require(!cancelled && block.timestamp >= showtime, "denied");
        Ether.pay(owner, n);
    }
}
