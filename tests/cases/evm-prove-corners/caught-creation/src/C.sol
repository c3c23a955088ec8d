// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
import "./K.sol"; contract C { uint public z; constructor() { try new K(7) {} catch {} } }
