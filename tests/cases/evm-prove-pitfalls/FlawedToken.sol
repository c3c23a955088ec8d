// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

contract FlawedToken {
    address public owner = msg.sender;
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    event Transfer(address indexed from, address indexed to, uint256 amount);
    event Approval(address indexed holder, address indexed spender, uint256 amount);
    event OwnershipTransferred(address indexed from, address indexed to);

    function transferOwnership(address heir) public {
        require(msg.sender == owner || msg.sender == heir);
        emit OwnershipTransferred(owner, heir);
        owner = heir;
    }

    function renounceOwnership() external {
        transferOwnership(address(0));
    }

    function mint(address to, uint256 amount) external {
        require(msg.sender == owner);
        totalSupply += amount;
        balanceOf[to] += amount;
        emit Transfer(address(0), to, amount);
    }

    function burn(address from, uint256 amount) external {
        require(msg.sender == owner);
        balanceOf[from] -= amount;
        emit Transfer(from, address(0), amount);
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        allowance[msg.sender][spender] = amount;
        emit Approval(msg.sender, spender, amount);
        return true;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        return move(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        require(allowance[from][msg.sender] >= amount);
        return move(from, to, amount);
    }

    function move(address from, address to, uint256 amount) private returns (bool) {
        uint256 theirs = balanceOf[to];
        unchecked {
            balanceOf[from] -= amount;
            balanceOf[to] = theirs + amount;
        }
        emit Transfer(to, from, amount);
        return true;
    }
}
