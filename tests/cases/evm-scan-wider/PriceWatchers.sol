// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IWatcher {
    function onPrice(uint p) external;
}

contract PriceWatchers {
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
        for (uint i; i < watchers.length; i++) {
            watchers[i].onPrice(p);
        }
        emit Published(p);
    }

    function audience() external view returns (uint) {
        return watchers.length;
    }
}
