// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract PackageIndex {
    struct Release {
        bytes32 digest;
        bool yanked;
    }
    mapping(address => mapping(bytes32 => Release[])) private releases;

    event Published(address publisher, bytes32 name);

    function publish(bytes32 name, bytes32 digest) external {
        releases[msg.sender][name].push(Release(digest, false));
        emit Published(msg.sender, name);
    }

    function yank(bytes32 name, uint v) external {
        require(v < releases[msg.sender][name].length);
        releases[msg.sender][name][v].yanked = true;
    }

    function versions(address p, bytes32 name) external view returns (uint) {
        return releases[p][name].length;
    }
}
