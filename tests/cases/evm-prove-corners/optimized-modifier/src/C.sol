// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
import "./L.sol"; contract C is B { uint public x; uint public z; function set(uint v) external { x = v; } function c() external view m(x != 7) {
 assert(z == 0); } }
