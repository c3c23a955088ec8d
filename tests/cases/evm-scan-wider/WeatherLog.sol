// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract WeatherLog {
    address immutable station = msg.sender;
    int16[256] public ring;
    uint8 public head;

    event Reading(int16 tenths);

    function post(int16 tenths) external {
        require(msg.sender == station && tenths > -900 && tenths < 700);
        ring[head] = tenths;
        head = head == 255 ? 0 : head + 1;
        emit Reading(tenths);
    }

    function mean() external view returns (int sum) {
        for (uint i; i < 8; i++) {
            sum += ring[(uint(head) + 255 - i) % 256];
        }
        sum /= 8;
    }

    function fahrenheit(int16 t) external pure returns (int) {
        return (int(t) * 9) / 5 + 320;
    }
}
