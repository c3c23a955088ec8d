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
contract SupplierPayouts is Owned {
    mapping(address => uint256) public owed;
    event Deferred(address who, uint256 amount);

    function pay(address payable who) external payable onlyOwner {
        if (!who.send(msg.value)) {
            owed[who] += msg.value;
            emit Deferred(who, msg.value);
        }
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        owed[msg.sender] = 0;
        Ether.pay(msg.sender, amount);
    }
}
