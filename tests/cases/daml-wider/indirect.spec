property x { always(forall a: N. a.n == 1 || ACTS(a.p) || prev(COUNT(N)) == COUNT(N)); }
property y { always(COUNT(N) > prev(COUNT(N)) ==> CHOICE == N.create); }
