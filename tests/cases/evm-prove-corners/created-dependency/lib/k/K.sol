// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
contract K { function ck(uint v) public pure {
 assert(v != 7); } }
