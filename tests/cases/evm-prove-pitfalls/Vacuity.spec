property high_level { always(this.level > 20 ==> this.level == 0); }
property after_jam { always(FUNCTION == this.jam() ==> this.level == 3); }
property middling_level { always(this.level > 8 ==> this.level == 9); }
