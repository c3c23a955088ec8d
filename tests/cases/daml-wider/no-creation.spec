property x { always(CHOICE == G.Go ==> COUNT(N) <= prev(COUNT(N))); }
