property all_are_sold { always(Ticket.issued == Office.sold); }
property sales_are_issued { always(Ticket.issued >= Office.sold && BALANCE(Office) >= Office.sold * 1 gwei); }
property none_is_forged { always(SUM(Ticket.held) <= Ticket.issued); }
property none_is_lost { always(SUM(Ticket.held) == Ticket.issued); }
property never_issued_directly { always(FUNCTION != Ticket.issue(address)); }
property old_entry_at_new_key {
    always(FUNCTION == Office.buy() ==> Ticket.held[msg.sender] == prev(Ticket.held)[msg.sender] + 1);
}
