assume always(CHOICE != A.create && CHOICE != B.Archive);
property x { always(forall a: A. exists b: B. b.n == a.n); }
