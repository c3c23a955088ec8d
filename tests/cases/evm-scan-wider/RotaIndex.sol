// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract RotaIndex {
    address[] public rota;
    mapping(address => uint) public place;

    function join() external {
        require(place[msg.sender] == 0);
        rota.push(msg.sender);
        place[msg.sender] = rota.length;
    }

    function leave() external {
        uint p = place[msg.sender];
        require(p > 0);
        assert(p <= rota.length && rota[p - 1] == msg.sender);
        address last = rota[rota.length - 1];
        rota[p - 1] = last;
        rota.pop();
        delete place[msg.sender];
    }

    function size() external view returns (uint) {
        return rota.length;
    }
}
