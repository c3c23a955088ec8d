// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract BulkStamps {
    uint256 constant PRICE = 0.001 ether;
    mapping(address => uint256) public stamps;

    function cost(uint256 n) public pure returns (uint256 c) {
        unchecked {
            c = n * PRICE;
        }
        require(c / PRICE == n, "overflow");
    }

    function buy(uint256 n) external payable {
        require(msg.value == cost(n), "amount");
        stamps[msg.sender] += n;
    }

    function sellBack(uint256 n) external {
        stamps[msg.sender] -= n;
        Ether.pay(msg.sender, cost(n));
    }
}
