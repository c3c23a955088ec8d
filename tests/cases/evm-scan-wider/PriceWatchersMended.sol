// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IWatcher {
    function onPrice(uint p) external;
}

contract PriceWatchersMended {
    address feeder = msg.sender;
    uint public price;
    IWatcher[] public watchers;

    event Published(uint price);

    function watch() external {
        watchers.push(IWatcher(msg.sender));
    }

    function publish(uint p) external {
        require(msg.sender == feeder);
        price = p;
        emit Published(p);
    }

    function audience() external view returns (uint) {
        return watchers.length;
    }
}
