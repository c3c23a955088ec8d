// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract GranaryShares {
    uint public assets;
    uint public supply;
    mapping(address => uint) public shares;

    function deposit(uint minShares) external payable returns (uint s) {
        s = supply == 0 ? msg.value : (msg.value * supply) / assets;
        require(s > 0 && s >= minShares, "slippage");
        assets += msg.value;
        supply += s;
        shares[msg.sender] += s;
    }

    function redeem(uint s, uint minAssets) external returns (uint a) {
        require(s > 0);
        a = (s * assets) / supply;
        require(a >= minAssets, "slippage");
        shares[msg.sender] -= s;
        supply -= s;
        assets -= a;
        (bool ok, ) = msg.sender.call{value: a}("");
        require(ok);
    }
}
