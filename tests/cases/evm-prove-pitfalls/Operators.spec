property literals {
    always(1_000 == 1e3 && 0xff == 255 && 1.5 ether == 1_500_000_000 gwei && 1 gwei == 10**9 * 1 wei && true && !false);
}
property time_units { always(1 weeks == 7 days && 1 days == 24 hours && 1 hours == 60 minutes && 1 minutes == 60 seconds); }
property grouping { always(-2**2 == 4 && 2**3**2 == 512 && -7 / 2 == -3 && -7 % 2 == -1 && -7 >> 1 == -4); }
property no_wrapping { always((a << 200) >= a && a + type(uint256).max >= type(uint256).max && uint8(a) == a); }
property difference_is_unsigned { always(a - b >= 0); }
property extremes { always(min(a, b) + max(a, b) == a + b && abs(a - b) == max(a, b) - min(a, b)); }
property remainder { always(a / 10 * 10 + a % 10 == a); }
property division_by_zero { always(a / b <= a); }
property choice { always((flag ? a : b) == a <==> flag || a == b); }
property nobody_between { always(!(exists n: uint64. a < n && n < a + 1)); }
property can_be_a_square { reachable(exists n: uint8. n > 2 && a == n * n); }
property results {
    always(FUNCTION == this.order() ==> this.order().result == min(a, b) && this.order().results[1] == max(a, b));
}
property getter { always(this.scaled(3, 4) == 3 * a + 4); }
property getter_succeeds { always(SUCCEEDS(this.gap()) <==> a >= b); }
property reverting_getter { always(this.gap() <= a); }
property stray_argument { always(this.set(uint64,uint64,bool)[0] == a); }
