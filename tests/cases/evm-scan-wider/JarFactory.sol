// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Jar {
    address public owner;
    constructor() {
        owner = address(1);
    }

    function init(address o) external {
        require(owner == address(0));
        owner = o;
    }

    function put() external payable {
        require(msg.sender == owner);
    }

    function take(uint n) external {
        require(msg.sender == owner);
        payable(msg.sender).transfer(n);
    }
}

contract JarFactory {
    address public immutable template = address(new Jar());
    mapping(address => address) public jarOf;

    function make() external returns (address jar) {
        require(jarOf[msg.sender] == address(0));
        bytes memory code = abi.encodePacked(
            hex"3d602d80600a3d3981f3363d3d373d3d3d363d73",
            template,
            hex"5af43d82803e903d91602b57fd5bf3"
        );
        assembly {
            jar := create(0, add(code, 32), mload(code))
        }
        require(jar != address(0));
        jarOf[msg.sender] = jar;
        Jar(jar).init(msg.sender);
    }
}
