property whole_words { always(this.rawSize % 32 == 0); }
property short { always(this.rawSize <= 100_000); }
property exactly_a_word { always(this.decodedSize == 32); }
property at_least_a_word { always(this.decodedSize >= 32); }
