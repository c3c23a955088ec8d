// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract BitmapCheques {
    mapping(address => uint) public funds;
    mapping(address => mapping(uint => uint)) used;

    event Cashed(address issuer, address payee, uint nonce);

    function fund() external payable {
        funds[msg.sender] += msg.value;
    }

    function _burn(address a, uint nonce) private {
        uint bit = 1 << (nonce & 255);
        require(used[a][nonce >> 8] & bit == 0, "used");
        used[a][nonce >> 8] |= bit;
    }

    function cash(
        address issuer,
        uint n,
        uint nonce,
        uint8 v,
        bytes32 r,
        bytes32 s
    ) external {
        bytes32 h = keccak256(
            abi.encode(
                block.chainid,
                address(this),
                issuer,
                msg.sender,
                n,
                nonce
            )
        );
        require(issuer != address(0) && ecrecover(h, v, r, s) == issuer);
        _burn(issuer, nonce);
        funds[issuer] -= n;
        emit Cashed(issuer, msg.sender, nonce);
        payable(msg.sender).transfer(n);
    }
}
