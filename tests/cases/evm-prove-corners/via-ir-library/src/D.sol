pragma solidity ^0.8.24;
import "./L.sol";
contract D { function a(uint8 v) external { L.ck(v < 256, true); } }
