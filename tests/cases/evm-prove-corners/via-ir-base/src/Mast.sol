// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {Base} from "./Base.sol";

contract Mast is Base {
    uint8 height;

    function raise() external {
        raised = true;
    }
}
