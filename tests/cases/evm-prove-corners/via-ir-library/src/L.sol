pragma solidity ^0.8.24;
library L {
    event Checked();
    function ck(bool b, bool loud) internal {
        if (loud) emit Checked();
        assert(b);
    }
}
