// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract GiftedLots {
    mapping(address => uint[]) public lots;

    function give(address to, uint count) external payable {
        require(count > 0 && msg.value % count == 0);
        for (uint i; i < count; i++) {
            lots[to].push(msg.value / count);
        }
    }

    function withdraw() external {
        uint sum;
        uint[] storage l = lots[msg.sender];
        for (uint i; i < l.length; i++) {
            sum += l[i];
        }
        delete lots[msg.sender];
        payable(msg.sender).transfer(sum);
    }

    function lotCount(address a) external view returns (uint) {
        return lots[a].length;
    }
}
