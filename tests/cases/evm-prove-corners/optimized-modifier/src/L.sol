// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
abstract contract B { modifier m(bool b) { _;
 assert(b); } }
