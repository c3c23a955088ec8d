contract Bomb {
    constructor(address target) payable {
        selfdestruct(payable(target));
    }
}

contract Attacker {
    struct Call { bytes4 selector; uint256 x; address who; uint256 value; }

    address target;
    Call again;
    uint256 turns;
    uint256 gift;
    bool refuses;
    bool panicked;

    /// Fails as the first call does. Returns whether a call back failed an assertion.
    function attack(address target_, Call memory first, Call memory again_, uint256 turns_, uint256 gift_, bool refuses_)
        external returns (bool)
    {
        (target, again, turns, gift, refuses, panicked) = (target_, again_, turns_, gift_, refuses_, false);
        (bool ok, bytes memory answer) = send(first);
        if (!ok) assembly { revert(add(answer, 32), mload(answer)) }
        return panicked;
    }

    receive() external payable {
        require(!refuses);
        if (gift > 0) new Bomb{value: gift}(target);
        if (turns == 0) return;
        turns -= 1;
        (bool ok, bytes memory answer) = send(again);
        if (!ok && keccak256(answer) == keccak256(abi.encodeWithSignature("Panic(uint256)", 1))) panicked = true;
    }

    function send(Call memory call) private returns (bool, bytes memory) {
        return target.call{value: call.value}(abi.encodeWithSelector(call.selector, call.x, call.who));
    }
}
