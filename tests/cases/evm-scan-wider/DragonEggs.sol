// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Genes {
    function roll(uint salt) internal view returns (uint8) {
        return
            uint8(
                uint(
                    keccak256(abi.encode(block.coinbase, block.number, salt))
                ) % 200
            );
    }
}

contract DragonEggs {
    struct Egg {
        address keeper;
        uint8 strength;
    }
    Egg[] public eggs;

    function hatch() external payable {
        require(msg.value == 0.1 ether);
        eggs.push(Egg(msg.sender, Genes.roll(eggs.length)));
    }

    function release(uint i) external {
        Egg memory e = eggs[i];
        require(e.keeper == msg.sender);
        delete eggs[i];
        payable(msg.sender).transfer(uint(e.strength) * 0.001 ether);
    }
}
