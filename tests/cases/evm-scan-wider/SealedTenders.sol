// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract SealedTenders {
    uint256 public immutable closes = block.timestamp + 2 days;
    mapping(address => bytes32) public sealedBid;
    mapping(address => uint256) public quote;

    function commit(bytes32 h) external payable {
        require(
            block.timestamp < closes && msg.value == 0.1 ether && h != 0 && sealedBid[msg.sender] == 0,
            "denied"
        );
        sealedBid[msg.sender] = h;
    }

    function reveal(uint256 price, bytes32 salt) external {
        require(
            block.timestamp >= closes &&
                sealedBid[msg.sender] == keccak256(abi.encode(msg.sender, price, salt)),
            "denied"
        );
        delete sealedBid[msg.sender];
        quote[msg.sender] = price;
        Ether.pay(msg.sender, 0.1 ether);
    }
}
