// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract CoffeeChannel {
    address immutable payer = msg.sender;
    address immutable payee;
    uint immutable expiry = block.timestamp + 30 days;
    bool public closed;

    constructor(address p) payable {
        payee = p;
    }

    function topUp() external payable {
        require(msg.sender == payer && !closed);
    }

    function close(uint n, uint8 v, bytes32 r, bytes32 s) external {
        require(msg.sender == payee && !closed && block.timestamp < expiry);
        require(
            ecrecover(
                keccak256(abi.encode(address(this), block.chainid, n)),
                v,
                r,
                s
            ) == payer
        );
        closed = true;
        payable(payee).transfer(n);
    }

    function reclaim() external {
        require(msg.sender == payer && (closed || block.timestamp >= expiry));
        payable(payer).transfer(address(this).balance);
    }
}
