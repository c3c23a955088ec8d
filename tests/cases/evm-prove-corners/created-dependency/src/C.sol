// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
import "../lib/k/K.sol"; contract C { K k = new K(); uint public x; uint public z; function set(uint v) external { x = v; } function c() external view { k.ck(x); } }
