pragma solidity ^0.8.24;
library SafeMath { function sub(uint a, uint b) internal pure returns (uint) { assert(b <= a); return a - b; } }
contract C { uint public z; uint x;
  function f(uint a) external { x = SafeMath.sub(10, a);
    assert(x <= 10); } }
