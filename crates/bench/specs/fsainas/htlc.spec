property commit_auth_owner { always(FUNCTION == this.commit(bytes32) ==> msg.sender == this.owner); }
property reveal_auth_owner { always(FUNCTION == this.reveal(string) ==> msg.sender == this.owner); }
property reveal_timeout_after_commit {
    always(FUNCTION == this.reveal(string) || FUNCTION == this.timeout() ==> once(FUNCTION == this.commit(bytes32)));
}

// The contract's own counts, unlike running totals, include payments during calls back.
property sent_le_init_bal { always(this._sent <= this._deposited); }

// Only the constructor writes start.
property timeout_deadline { always(FUNCTION == this.timeout() ==> block.number >= this.start + 1000); }
