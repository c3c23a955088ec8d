property untouched { always(C.z == 0); }
