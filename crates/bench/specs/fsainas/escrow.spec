property arbitrate_send { always(FUNCTION == this.arbitrate(address) ==> PAID(this, this.arbiter) == this.fee); }
property auth_in_agree {
    always(CALLED && prev(this.state) == State.AGREE ==> msg.sender == this.buyer || msg.sender == this.seller);
}
property auth_in_dispute { always(CALLED && prev(this.state) == State.DISPUTE ==> msg.sender == this.arbiter); }
property dispute_if_agree {
    this.open_dispute() must succeed if
        msg.value == 0 && this.state == State.AGREE && (msg.sender == this.buyer || msg.sender == this.seller);
}
property dispute_onlyif_agree { this.open_dispute() reverts unless this.state == State.AGREE; }

// The description calls the arbiter's fee redeemed too, so any payment counts.
property no_send_in_agree { always(prev(this.state) == State.AGREE ==> !(FUNCTION == this.redeem()) && PAID(this) == 0); }

property recipient_buyer_or_seller {
    always(FUNCTION == this.redeem() ==> prev(this.recipient) == this.buyer || prev(this.recipient) == this.seller);
}

// To receive is read as to be paid, whatever the payee then does with the ether.
property redeem_send {
    always(FUNCTION == this.redeem()
        ==> PAID(this, this.buyer) == prev(this.deposit) || PAID(this, this.seller) == prev(this.deposit));
}
