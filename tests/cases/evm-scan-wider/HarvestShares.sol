// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Guarded {
    modifier nonReentrant() {
        assembly {
            if tload(0) {
                revert(0, 0)
            }
            tstore(0, 1)
        }
        _;
        assembly {
            tstore(0, 0)
        }
    }
}
contract SharePool is Guarded {
    mapping(address => uint256) public shares;
    uint256 public supply;
    uint256 public assets;
    address public immutable desk = msg.sender;

    function enter() external payable nonReentrant {
        shares[msg.sender] += msg.value;
        supply += msg.value;
        assets += msg.value;
    }

    function leave(uint256 n) external nonReentrant {
        shares[msg.sender] -= n;
        supply -= n;
        (bool sent, ) = msg.sender.call{value: n}("");
        require(sent, "payment failed");
        assets -= n;
    }

    function worth(uint256 n) external view returns (uint256) {
        return (n * assets) / supply;
    }

    function hand(address from, uint256 n) external {
        require(msg.sender == desk, "desk only");
        shares[from] -= n;
        shares[desk] += n;
    }
}
contract HarvestShares {
    SharePool public immutable pool = new SharePool();

    receive() external payable {}

    function sell(uint256 n) external {
        uint256 due = pool.worth(n);
        pool.hand(msg.sender, n);
        (bool sent, ) = msg.sender.call{value: due}("");
        require(sent, "payment failed");
    }
}
