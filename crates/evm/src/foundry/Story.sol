interface Vm {
    /// The first fields of Foundry's record of a call.
    struct Access {
        uint256 fork;
        uint256 chain;
        uint8 kind;
        address account;
        address accessor;
        bool initialized;
        uint256 oldBalance;
        uint256 newBalance;
        bytes deployedCode;
    }

    function chainId(uint256) external;
    function coinbase(address) external;
    function deal(address, uint256) external;
    function etch(address, bytes calldata) external;
    function fee(uint256) external;
    function getEvmVersion() external view returns (string memory);
    function load(address, bytes32) external view returns (bytes32);
    function prank(address sender, address origin) external;
    function prevrandao(bytes32) external;
    function resetGasMetering() external;
    function revertToState(uint256) external returns (bool);
    function roll(uint256) external;
    function setBlockhash(uint256, bytes32) external;
    function setEvmVersion(string calldata) external;
    function setNonceUnsafe(address, uint64) external;
    function snapshotState() external returns (uint256);
    function startStateDiffRecording() external;
    function stopAndReturnStateDiff() external returns (Access[] memory);
    function store(address, bytes32, bytes32) external;
    function toString(uint256) external pure returns (string memory);
    function txGasPrice(uint256) external;
    function warp(uint256) external;
}

/// Sends transactions, and checks what comes of the latest.
abstract contract Story {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    address constant ETHER = address(0);

    /// The EVM's rules, where they aren't the project's own.
    string fork;
    uint256 gasPerTransaction;
    uint256 gasPrice;
    uint256 baseFee;
    address[] watched;
    address[] assets = [ETHER];
    /// A modelled token keeps each balance in the slot that its holder's address names.
    mapping(address => bool) isModelled;

    uint256 private stepNumber;
    mapping(address => mapping(address => uint256)) private expected;
    bool private succeeded;
    bytes private output;
    uint256 private gasSpent;

    event log(string);

    function step(uint256 number) internal {
        stepNumber = number;
        for (uint256 i; i < watched.length; i++) {
            for (uint256 j; j < assets.length; j++) {
                expected[watched[i]][assets[j]] = holding(watched[i], assets[j]);
            }
        }
    }

    function inBlock(uint256 number, uint256 timestamp, uint256 hashSeed) internal {
        vm.roll(number);
        vm.warp(timestamp);
        for (uint256 age = 1; age <= 256 && age <= number; age++) {
            vm.setBlockhash(number - age, keccak256(abi.encode(hashSeed, number - age)));
        }
    }

    function store(address account, uint256 slot, uint256 value) internal {
        vm.store(account, bytes32(slot), bytes32(value));
    }

    function send(address from, address to, uint256 value, bytes memory data) internal {
        vm.resetGasMetering();
        (succeeded, output, gasSpent) = this.transactCall(from, to, value, data);
    }

    function create(address from, uint256 value, bytes memory code) internal returns (address created) {
        vm.resetGasMetering();
        created = this.transactCreate(from, value, code);
        (succeeded, output) = (created != address(0), "");
    }

    /// Foundry runs each call that a test makes as a transaction of its own, with no fees until they are set within it.
    function transactCall(address from, address to, uint256 value, bytes memory data)
        external
        returns (bool ok, bytes memory answer, uint256 spent)
    {
        uint256 limit = gasPerTransaction - 21000;
        string memory own = begin(from);
        uint256 gasBefore = gasleft();
        (ok, answer) = to.call{value: value, gas: limit}(data);
        spent = gasBefore - gasleft();
        end(own);
    }

    function transactCreate(address from, uint256 value, bytes memory code) external returns (address created) {
        string memory own = begin(from);
        assembly {
            created := create(value, add(code, 32), mload(code))
        }
        end(own);
    }

    function deploy(address from, address place, uint256 value, bytes memory code) internal {
        check(create(from, value, code) == place, "the contract isn't deployed at its address");
    }

    /// A new account sends the call, and takes the place of `model` in the arguments.
    function sendFromNew(uint256 nth, address model, address to, uint256 value, bytes memory data) internal {
        uint256 sender = uint160(uint256(keccak256(abi.encode(nth))));
        for (uint256 place = 36; place <= data.length; place += 32) {
            assembly {
                if eq(mload(add(data, place)), model) { mstore(add(data, place), sender) }
            }
        }
        vm.deal(address(uint160(sender)), value);
        send(address(uint160(sender)), to, value, data);
    }

    function expectSuccess() internal view {
        check(succeeded, "the transaction fails");
    }

    function expectReturn(bytes memory data) internal view {
        check(keccak256(output) == keccak256(data), "the transaction returns other data");
    }

    function expectRevert(bytes memory data) internal view {
        check(!succeeded, "the transaction succeeds");
        expectReturn(data);
    }

    function expectOutOfGas() internal view {
        check(!succeeded && gasSpent > gasPerTransaction / 10 * 9, "the transaction doesn't run out of gas");
    }

    function expectSelfDestruct(address account) internal {
        Vm.Access[] memory accesses = vm.stopAndReturnStateDiff();
        bool seen;
        for (uint256 i; i < accesses.length; i++) {
            seen = seen || (accesses[i].kind == 5 && accesses[i].accessor == account);
        }
        check(seen, "the contract doesn't destroy itself");
    }

    function expectSlot(address account, uint256 slot, uint256 value) internal view {
        check(vm.load(account, bytes32(slot)) == bytes32(value), "a slot has another value");
    }

    function expectGain(address account, address asset, uint256 amount) internal {
        expected[account][asset] += amount;
    }

    function expectLoss(address account, address asset, uint256 amount) internal {
        check(expected[account][asset] >= amount, "an account has less than it should lose");
        expected[account][asset] -= amount;
    }

    /// Checks the gains and losses stated for the step, and that there are no others.
    function checkHoldings() internal view {
        for (uint256 i; i < watched.length; i++) {
            for (uint256 j; j < assets.length; j++) {
                check(holding(watched[i], assets[j]) == expected[watched[i]][assets[j]], "the gains and losses differ");
            }
        }
    }

    function holding(address account, address asset) private view returns (uint256) {
        if (asset == ETHER) return account.balance;
        if (isModelled[asset]) return uint256(vm.load(asset, bytes32(uint256(uint160(account)))));
        (bool ok, bytes memory answer) =
            asset.staticcall{gas: gasPerTransaction}(abi.encodeWithSignature("balanceOf(address)", account));
        return ok && answer.length >= 32 ? abi.decode(answer, (uint256)) : 0;
    }

    /// Only transactions run under the fork, since this file's own code needs recent instructions.
    function begin(address from) private returns (string memory own) {
        vm.fee(baseFee);
        vm.txGasPrice(gasPrice);
        if (bytes(fork).length != 0) {
            own = vm.getEvmVersion();
            vm.setEvmVersion(fork);
        }
        vm.prank(from, from);
    }

    function end(string memory own) private {
        if (bytes(own).length != 0) vm.setEvmVersion(own);
    }

    function check(bool holds, string memory otherwise) private view {
        if (!holds) revert(string.concat("step ", vm.toString(stepNumber), ": ", otherwise));
    }
}
