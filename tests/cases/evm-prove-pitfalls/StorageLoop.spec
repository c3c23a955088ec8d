property marks_in_range { forall i: uint256. always(i < this.marks.length ==> this.marks[i] <= 100); }
property passes_fit { always(this.passes <= this.marks.length); }
property few_passes { always(this.passes < 3); }
property first_mark_stays { always(prev(this.marks.length) > 0 ==> this.marks[0] == prev(this.marks[0])); }
