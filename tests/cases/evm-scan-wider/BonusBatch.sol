// SPDX-License-Identifier: MIT
pragma solidity ^0.4.24;

library SafeMath {
    function add(uint a, uint b) internal pure returns (uint c) {
        c = a + b;
        require(c >= a);
    }

    function sub(uint a, uint b) internal pure returns (uint) {
        require(b <= a);
        return a - b;
    }

    function mul(uint a, uint b) internal pure returns (uint c) {
        if (a == 0) return 0;
        c = a * b;
        require(c / a == b);
    }
}
contract BonusBatch {
    using SafeMath for uint;
    uint public totalSupply = 1e26;
    mapping(address => uint) public balanceOf;

    constructor() public {
        balanceOf[msg.sender] = totalSupply;
    }

    function batch(address[] to, uint each) public {
        require(to.length > 0 && to.length <= 20);
        uint total = to.length * each;
        balanceOf[msg.sender] = balanceOf[msg.sender].sub(total);
        for (uint i = 0; i < to.length; i++) {
            balanceOf[to[i]] = balanceOf[to[i]].add(each);
        }
    }
}
