// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IModule {
    function certified() external view returns (bool);
}

contract SelfCertifiedModule {
    address owner = msg.sender;
    mapping(address => bool) public listed;

    event Ran(address module);

    function list(address m) external {
        require(msg.sender == owner);
        listed[m] = true;
    }

    function run(address m) external {
        require(listed[m] || IModule(m).certified());
        (bool ok, ) = m.delegatecall(abi.encodeWithSignature("run()"));
        require(ok);
        emit Ran(m);
    }

    receive() external payable {}
}
