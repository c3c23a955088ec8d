// SPDX-License-Identifier: MIT
pragma solidity ^0.5.17;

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
contract HillCrown {
    using SafeMath for uint;
    address payable public king = msg.sender;
    uint public tribute;

    event Crowned(address king);

    function minimum() public view returns (uint) {
        return tribute.add(1 finney);
    }

    function usurp() external payable {
        require(msg.value >= minimum());
        address payable old = king;
        uint back = tribute;
        king = msg.sender;
        tribute = msg.value;
        old.transfer(back);
        emit Crowned(king);
    }
}
