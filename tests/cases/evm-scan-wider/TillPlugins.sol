// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
library Ether {
    error PaymentFailed();

    function pay(address to, uint256 n) internal {
        (bool ok, ) = to.call{value: n}("");
        if (!ok) revert PaymentFailed();
    }
}
contract TillPlugins is Owned {
    mapping(bytes4 => address) public plugin;

    receive() external payable {}

    function register(bytes4 s, address p) external {
        require(plugin[s] == address(0), "taken");
        plugin[s] = p;
    }
    fallback() external {
        address p = plugin[msg.sig];
        require(p != address(0), "unknown");
        (bool ok, ) = p.delegatecall(msg.data);
        require(ok, "failed");
    }

    function collect(uint256 amount) external onlyOwner {
        Ether.pay(owner, amount);
    }
}
