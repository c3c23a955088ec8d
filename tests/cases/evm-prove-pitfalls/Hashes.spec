property finds_nothing { always(this.found == 0); }
property finds_only_nine { always(this.found == 0 || this.found == 9); }
property stays_locked { always(!this.unlocked); }
property one_secret { always(FUNCTION == this.unlock(uint256) ==> this.unlock(uint256)[0] == 42); }
property never_matched { always(!this.matched); }
property concrete_slot { always(SLOT(this, keccak256(5, 0)) == 9); }
property symbolic_slot { forall key: uint256. always(this.table[key] == SLOT(this, keccak256(key, 0))); }
