property starts_empty { always(this.opening == 0); }
property still_between_calls { always(!CALLED ==> BALANCE(this) == prev(BALANCE(this))); }
property still_during_calls { always(!this.grew); }
property never_shrinks { always(!this.shrank && BALANCE(this) >= this.opening); }
