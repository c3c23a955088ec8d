// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract ReturnsQueue {
    struct Claim {
        address payable who;
        uint256 amount;
    }
    Claim[] public queue;
    uint256 public head;

    function lodge() external payable {
        require(msg.value > 0, "empty");
        queue.push(Claim(payable(msg.sender), msg.value));
    }

    function serveNext() external {
        Claim memory c = queue[head++];
        require(c.who.send(c.amount), "refused");
    }
}
