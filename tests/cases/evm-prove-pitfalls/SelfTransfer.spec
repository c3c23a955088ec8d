property cached_sum { always(SUM(this.cached) == 100); }
property direct_sum { always(SUM(this.direct) == 100); }
property sender_pays {
    always(FUNCTION == this.moveDirect(address,uint256) && this.moveDirect(address,uint256)[1] > 0
        ==> this.direct[msg.sender] < prev(this.direct[msg.sender]));
}
