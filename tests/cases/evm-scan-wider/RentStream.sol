// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract RentStream {
    struct Stream {
        uint total;
        uint sent;
        uint start;
    }
    mapping(address => mapping(address => Stream)) public streams;

    function open(address payee) external payable {
        Stream storage s = streams[msg.sender][payee];
        require(s.total == s.sent && msg.value > 0);
        s.total = msg.value;
        s.sent = 0;
        s.start = block.timestamp;
    }

    function draw(address payer, uint n) external {
        Stream storage s = streams[payer][msg.sender];
        uint t = block.timestamp - s.start;
        if (t > 30 days) {
            t = 30 days;
        }
        require(s.sent + n <= (s.total * t) / 30 days, "not accrued");
        s.sent += n;
        (bool ok, ) = msg.sender.call{value: n}("");
        require(ok);
    }
}
