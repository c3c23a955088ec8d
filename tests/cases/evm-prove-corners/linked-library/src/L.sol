// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
library L { function ck(uint v) public pure {
 assert(v != 7); } }
