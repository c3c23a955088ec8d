// SPDX-License-Identifier: MIT
pragma solidity ^0.4.24;

contract Stewarded {
    address public trustee;
    function Owned() public {
        trustee = msg.sender;
    }

    modifier onlyTrustee() {
        require(msg.sender == trustee);
        _;
    }
}

contract RenamedTrust is Stewarded {
    event Gift(address from, uint value);

    function() public payable {
        emit Gift(msg.sender, msg.value);
    }

    function disburse(address to, uint n) public onlyTrustee {
        to.transfer(n);
    }
}
