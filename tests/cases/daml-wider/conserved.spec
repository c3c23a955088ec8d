property conserved {
    forall bank: Party. always(SUM(Cash.issuer[bank].amount) > prev(SUM(Cash.issuer[bank].amount)) ==> ACTS(bank));
}
property positive { always(forall cash: Cash. cash.amount > 0.0); }
property few { always(COUNT(Cash) < 3); }
