// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Owned {
    address public owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }
}
contract ResidentsBallot is Owned {
    enum Status {
        Unknown,
        Enrolled,
        Voted
    }
    mapping(address => Status) public status;
    uint256[3] public tally;
    uint256 public immutable closes = block.timestamp + 7 days;

    function enrol(address who) external onlyOwner {
        require(status[who] == Status.Unknown, "known");
        status[who] = Status.Enrolled;
    }

    function vote(uint8 choice) external {
        require(block.timestamp < closes && status[msg.sender] == Status.Enrolled && choice < 3, "denied");
        status[msg.sender] = Status.Voted;
        unchecked {
            tally[choice]++;
        }
    }
}
