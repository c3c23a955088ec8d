// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract TaxiRank {
    address payable driver = payable(msg.sender);
    mapping(address => uint) public hailed;

    function hail() external payable {
        require(msg.value == 0.3 ether && hailed[msg.sender] == 0);
        hailed[msg.sender] = block.timestamp;
    }

    function dismiss() external {
        uint t = hailed[msg.sender];
        require(t != 0);
        delete hailed[msg.sender];
        uint s = block.timestamp - t;
        if (s > 300) {
            s = 300;
        }
        driver.transfer(s * 0.001 ether);
        payable(msg.sender).transfer((300 - s) * 0.001 ether);
    }

    function waiting(address a) external view returns (bool) {
        return hailed[a] != 0;
    }
}
