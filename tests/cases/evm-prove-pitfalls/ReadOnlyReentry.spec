property balanced { always(Pool.shares == Pool.assets); }
property no_gap_seen { always(!Lender.sawGap); }
property no_gap_seen_at_rest { always(!Lender.sawGapAtRest); }
property wired { always(Lender.pool == Pool); }
