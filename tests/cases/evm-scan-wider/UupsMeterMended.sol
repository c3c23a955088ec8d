// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Upgradeable {
    address public implementation;
    function _authorize() internal virtual;

    function upgradeToAndCall(address impl, bytes calldata data) external {
        _authorize();
        implementation = impl;
        (bool ok, ) = impl.delegatecall(data);
        require(ok);
    }
}

contract UupsMeterMended is Upgradeable {
    address owner = msg.sender;
    mapping(address => uint) public reading;

    function _authorize() internal override {
        require(msg.sender == owner);
    }

    function report(uint r) external {
        require(r >= reading[msg.sender]);
        reading[msg.sender] = r;
    }
}
