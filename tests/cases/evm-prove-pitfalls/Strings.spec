property name_is_fixed { always(this.name == "Ledger" && this.name != "ledger"); }
property motto_stays { always(this.motto == prev(this.motto)); }
property note_stays { always(this.note == prev(this.note)); }
property note_is_polite { always(this.note != "rude"); }
