pragma solidity ^0.8.24;
import "./L.sol";
contract C { uint public z; function c(uint x) external { L.ck(x != 7, false); } }
