// SPDX-License-Identifier: MIT
pragma solidity ^0.7.6;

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
contract GentleThrone {
    using SafeMath for uint;
    address public king;
    uint public tribute;
    mapping(address => uint) public refunds;

    function claim() external payable {
        require(msg.value > tribute);
        refunds[king] = refunds[king].add(tribute);
        king = msg.sender;
        tribute = msg.value;
    }

    function withdraw(uint n) external {
        refunds[msg.sender] = refunds[msg.sender].sub(n);
        (bool ok, ) = msg.sender.call{value: n}("");
        require(ok);
    }
}
