// ERC-721. A token exists if ownerOf succeeds. Other functions may mint and burn.
// Libraries take a sender of zero to mean "check nothing", and nobody can send from there, so it is set aside.

property no_token_belongs_to_zero { forall id: uint256. always(SUCCEEDS(this.ownerOf(id)) ==> this.ownerOf(id) != 0); }

property transfer_is_allowed_and_announced {
    forall holder: address, id: uint256. always(FUNCTION == this.transferFrom(address,address,uint256) && msg.sender != 0
        && holder == this.transferFrom(address,address,uint256)[0] && id == this.transferFrom(address,address,uint256)[2]
        ==> prev(SUCCEEDS(this.ownerOf(id)) && this.ownerOf(id) == holder
                && (msg.sender == holder || msg.sender == this.getApproved(id) || this.isApprovedForAll(holder, msg.sender)))
            && this.transferFrom(address,address,uint256)[1] != 0
            && this.Transfer(holder, this.transferFrom(address,address,uint256)[1], id));
}

// The receiver of a safe transfer may pass the token on, so nothing is claimed of the state afterwards.
property safe_transfer_is_allowed_and_announced {
    forall holder: address, id: uint256. always(FUNCTION == this.safeTransferFrom(address,address,uint256) && msg.sender != 0
        && holder == this.safeTransferFrom(address,address,uint256)[0] && id == this.safeTransferFrom(address,address,uint256)[2]
        ==> prev(SUCCEEDS(this.ownerOf(id)) && this.ownerOf(id) == holder
                && (msg.sender == holder || msg.sender == this.getApproved(id) || this.isApprovedForAll(holder, msg.sender)))
            && this.safeTransferFrom(address,address,uint256)[1] != 0
            && this.Transfer(holder, this.safeTransferFrom(address,address,uint256)[1], id));
}

property safe_transfer_with_data_is_allowed_and_announced {
    forall holder: address, id: uint256. always(FUNCTION == this.safeTransferFrom(address,address,uint256,bytes)
        && msg.sender != 0
        && holder == this.safeTransferFrom(address,address,uint256,bytes)[0]
        && id == this.safeTransferFrom(address,address,uint256,bytes)[2]
        ==> prev(SUCCEEDS(this.ownerOf(id)) && this.ownerOf(id) == holder
                && (msg.sender == holder || msg.sender == this.getApproved(id) || this.isApprovedForAll(holder, msg.sender)))
            && this.safeTransferFrom(address,address,uint256,bytes)[1] != 0
            && this.Transfer(holder, this.safeTransferFrom(address,address,uint256,bytes)[1], id));
}

property transfer_moves_the_token {
    forall id: uint256. always(FUNCTION == this.transferFrom(address,address,uint256) && msg.sender != 0
        && id == this.transferFrom(address,address,uint256)[2]
        ==> SUCCEEDS(this.ownerOf(id)) && this.ownerOf(id) == this.transferFrom(address,address,uint256)[1]
            && this.getApproved(id) == 0);
}

property transfer_leaves_other_tokens {
    forall id: uint256. always(FUNCTION == this.transferFrom(address,address,uint256)
        && id != this.transferFrom(address,address,uint256)[2] && prev(SUCCEEDS(this.ownerOf(id)))
        ==> this.ownerOf(id) == prev(this.ownerOf(id)) && this.getApproved(id) == prev(this.getApproved(id)));
}

// That a balance has room to move follows from its being a count of tokens, which the language can't state.
property transfer_moves_the_balances {
    forall a: address. always(FUNCTION == this.transferFrom(address,address,uint256) && msg.sender != 0 && a != 0
        && prev(this.balanceOf(this.transferFrom(address,address,uint256)[0])) > 0
        && prev(this.balanceOf(a)) < type(uint256).max
        ==> this.balanceOf(a) - prev(this.balanceOf(a))
            == (a == this.transferFrom(address,address,uint256)[1] ? 1 : 0)
                - (a == this.transferFrom(address,address,uint256)[0] ? 1 : 0));
}

// A receiver with code could give tokens away in the same step.
property minting_raises_the_balance {
    forall a: address, id: uint256. always(CALLED && this.Transfer(0, a, id) && a != 0 && !HAS_CODE(a)
        && prev(this.balanceOf(a)) < type(uint256).max ==> this.balanceOf(a) > prev(this.balanceOf(a)));
}

property approve_is_allowed_and_announced {
    forall id: uint256. always(FUNCTION == this.approve(address,uint256) && msg.sender != 0
        && id == this.approve(address,uint256)[1]
        ==> prev(SUCCEEDS(this.ownerOf(id))
                && (msg.sender == this.ownerOf(id) || this.isApprovedForAll(this.ownerOf(id), msg.sender)))
            && this.getApproved(id) == this.approve(address,uint256)[0]
            && this.Approval(this.ownerOf(id), this.approve(address,uint256)[0], id));
}

property operator_is_set_and_announced {
    always(FUNCTION == this.setApprovalForAll(address,bool)
        ==> (this.isApprovedForAll(msg.sender,
        this.setApprovalForAll(address,bool)[0]) <==> this.setApprovalForAll(address,bool)[1])
            && this.ApprovalForAll(msg.sender, this.setApprovalForAll(address,bool)[0], this.setApprovalForAll(address,bool)[1]));
}

property other_operators_stay {
    forall holder: address, operator: address. always(
        FUNCTION == this.transferFrom(address,address,uint256) || FUNCTION == this.approve(address,uint256)
        || (FUNCTION == this.setApprovalForAll(address,bool)
            && !(holder == msg.sender && operator == this.setApprovalForAll(address,bool)[0]))
        ==> (this.isApprovedForAll(holder, operator) <==> prev(this.isApprovedForAll(holder, operator))));
}
