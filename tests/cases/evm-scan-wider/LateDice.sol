// SPDX-License-Identifier: MIT
pragma solidity ^0.4.24;

contract LateDice {
    mapping(address => uint) public betBlock;
    mapping(address => uint8) public pick;

    function() public payable {}

    function bet(uint8 face) public payable {
        require(msg.value == 100 finney && face < 4);
        betBlock[msg.sender] = block.number - 1;
        pick[msg.sender] = face;
    }

    function settle() public {
        uint b = betBlock[msg.sender];
        require(b != 0);
        betBlock[msg.sender] = 0;
        if (uint(blockhash(b)) % 4 == pick[msg.sender]) {
            msg.sender.transfer(300 finney);
        }
    }

    function bankroll() public view returns (uint) {
        return address(this).balance;
    }
}
