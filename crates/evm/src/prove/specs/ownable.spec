// One owner, who hands over in one step. Where the new owner has to accept, some of these fail.

// An owner with code could also hand over by calling back during another account's transaction.
property only_the_owner_changes_the_owner {
    always(this.owner() != prev(this.owner()) && !prev(HAS_CODE(this.owner())) ==> msg.sender == prev(this.owner()));
}

property owner_changes_are_announced {
    always(this.owner() != prev(this.owner()) && !prev(HAS_CODE(this.owner()))
        ==> this.OwnershipTransferred(prev(this.owner()), this.owner()));
}

property others_cannot_transfer { this.transferOwnership(address) reverts unless msg.sender == this.owner(); }

property others_cannot_renounce { this.renounceOwnership() reverts unless msg.sender == this.owner(); }

property owner_can_transfer {
    this.transferOwnership(address) must succeed if
        msg.value == 0 && msg.sender == this.owner() && this.transferOwnership(address)[0] != 0;
}

property transfer_sets_the_owner {
    always(FUNCTION == this.transferOwnership(address) ==> this.owner() == this.transferOwnership(address)[0]);
}

property renouncing_leaves_no_owner { always(FUNCTION == this.renounceOwnership() ==> this.owner() == 0); }
