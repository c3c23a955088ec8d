property low { always(Mast.height == 0); }
