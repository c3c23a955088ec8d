property solvent { always(SUM(this.credit) <= BALANCE(this)); }
property unlocked { always(!this.paying); }
