property count_grows { always(this.count >= prev(this.count)); }
property level_is_unsigned { always(this.level >= 0); }
property level_in_range { always(type(int8).min <= this.level && this.level <= type(int8).max); }
property level_is_the_argument { always(FUNCTION == this.set(int8) ==> this.level == this.set(int8)[0]); }
property magnitude_is_absolute { always(this.magnitude == abs(this.level)); }
property magnitude_is_mostly_absolute { always(this.level != -128 ==> this.magnitude == abs(this.level)); }
property roundings { always(this.halved == this.level / 2 && this.shifted == this.level >> 1); }
property roundings_agree { always(this.halved == this.shifted); }
property neighbour_stays { always(this.neighbour == 7); }
