property short { always(this.longest <= 100); }
property only_grows { always(this.longest >= prev(this.longest)); }
