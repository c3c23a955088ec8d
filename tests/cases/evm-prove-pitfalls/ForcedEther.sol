// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract ForcedEther {
    uint256 opening = address(this).balance;
    bool grew;
    bool shrank;

    function ping(address target) external {
        uint256 earlier = address(this).balance;
        (bool ok,) = target.call("");
        require(ok);
        if (address(this).balance > earlier) grew = true;
        if (address(this).balance < earlier) shrank = true;
    }
}
