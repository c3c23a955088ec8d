// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint n) external returns (bool);
    function transferFrom(
        address from,
        address to,
        uint n
    ) external returns (bool);
}
contract ZapHelper {
    IERC20 public immutable token;
    mapping(address => uint) public parked;

    constructor(IERC20 t) {
        token = t;
    }

    function park(uint n, address hook, bytes calldata data) external {
        require(token.transferFrom(msg.sender, address(this), n));
        parked[msg.sender] += n;
        if (data.length > 0) {
            (bool ok, ) = hook.call(data);
            require(ok);
        }
    }

    function leave(uint n) external {
        parked[msg.sender] -= n;
        require(token.transfer(msg.sender, n));
    }
}
