pragma solidity ^0.8.24;
contract C {
    mapping(uint => mapping(uint => uint)) m;
    uint y;
    function bump() external { y += 1; }
    function copy() external { m[1][2] = y; }
    function has(uint a, uint b) external view { require(m[a][b] > 0); }
}
