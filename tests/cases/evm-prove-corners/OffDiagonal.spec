property small { always(C.m[1][2] < 500); }
