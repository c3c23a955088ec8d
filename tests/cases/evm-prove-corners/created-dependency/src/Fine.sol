// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
contract Fine { uint l; function set(uint8 v) external { l = v; } function check() external view { assert(l < 256); } }

