// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
contract K { constructor(uint v) {
 assert(v != 7); } }
