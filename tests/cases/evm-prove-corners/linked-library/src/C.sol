// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
import "./L.sol"; contract C { uint public x; uint public z; function set(uint v) external { x = v; } function c() external view { L.ck(x); } }
