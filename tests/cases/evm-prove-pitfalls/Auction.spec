property settled_after_closing { always(Auction.phase == Phase.Settled ==> once(FUNCTION == Auction.close())); }
property open_so_far { always(FUNCTION == Auction.bid(uint96) ==> always(Auction.phase == Auction.Phase.Open)); }
property frozen_since_closing {
    always(Auction.phase != 0 ==> (Auction.best.amount == prev(Auction.best.amount) since FUNCTION == Auction.close()));
}
property closed_since_closing {
    always(once(FUNCTION == Auction.close()) ==> since(Auction.phase == 1, FUNCTION == Auction.close()));
}
property closes_once { always(FUNCTION == Auction.close() ==> !prev(once(FUNCTION == Auction.close()))); }
property leader_has_bid {
    forall a: address. always(Auction.best.amount > 0 && Auction.best.bidder == a
        ==> once(FUNCTION == Auction.bid(uint96) && msg.sender == a));
}
property time_goes_on {
    always(now == block.timestamp && now >= Auction.deadline - 3 days && block.number >= Auction.firstBlock);
}
property closed_when_due { always(now >= Auction.deadline ==> Auction.phase != Phase.Open); }
property bids_are_direct { always(FUNCTION == Auction.bid(uint96) ==> msg.sender == tx.origin); }
property raises_are_announced {
    always(Auction.Raised(Auction.best.bidder, Auction.best.amount) <==> FUNCTION == Auction.bid(uint96));
}
property announces_the_old_bid { always(Auction.Raised ==> Auction.Raised(msg.sender, prev(Auction.best.amount))); }
property tips_add_up { always(Auction.tips == SUM(FUNCTION == Auction.receive() ? msg.value : 0)); }
property tips_are_all { always(BALANCE(Auction) == SUM(CALLED ? msg.value : 0)); }
property strays_fall_back { always(Auction.strays != prev(Auction.strays) <==> FUNCTION == Auction.fallback()); }
property host_settles { Auction.settle() reverts unless msg.sender == Auction.host; }
property no_late_bids { Auction.bid(uint96) reverts if once(FUNCTION == Auction.close()); }
property anyone_closes {
    Auction.close() must succeed if msg.value == 0 && Auction.phase == Phase.Open && now >= Auction.deadline;
}
property anyone_closes_with_ether { Auction.close() must succeed if Auction.phase == Phase.Open && now >= Auction.deadline; }
property equal_bids_count {
    Auction.bid(uint96) must succeed if msg.value == 0 && now < Auction.deadline && Auction.bid(uint96)[0] >= Auction.best.amount;
}
property only_host_could_settle {
    forall a: address. always(SUCCEEDS(Auction.settle(), a) <==> a == Auction.host && Auction.phase == Phase.Closed);
}
property can_settle { reachable(Auction.phase == Phase.Settled && Auction.best.amount == 5); }
