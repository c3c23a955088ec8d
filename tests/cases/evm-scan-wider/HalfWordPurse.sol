// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract HalfWordPurse {
    mapping(address => uint) private word;

    function read(address a) public view returns (uint spending, uint saving) {
        return (uint128(word[a]), word[a] >> 128);
    }

    function _write(uint a, uint b) private {
        require(a < 2 ** 128 && b < 2 ** 128);
        word[msg.sender] = a | (b << 128);
    }

    function put() external payable {
        (uint a, uint b) = read(msg.sender);
        _write(a + msg.value, b);
    }

    function save(uint n) external {
        (uint a, uint b) = read(msg.sender);
        _write(a - n, b + n);
    }

    function unsave(uint n) external {
        (uint a, uint b) = read(msg.sender);
        _write(a + n, b - n);
    }

    function take(uint n) external {
        (uint a, uint b) = read(msg.sender);
        _write(a - n, b);
        payable(msg.sender).transfer(n);
    }
}
