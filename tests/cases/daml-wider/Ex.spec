property x { always(forall a: A. exists b: B. b.n == a.n); }
