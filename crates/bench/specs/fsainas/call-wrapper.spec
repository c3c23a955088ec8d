property bal { always(FUNCTION == this.callwrap(address) ==> BALANCE(this) == prev(BALANCE(this))); }

// No version has a variable beyond these two slots.
property stor {
    always(FUNCTION == this.callwrap(address) ==> SLOT(this, 0) == prev(SLOT(this, 0)) && SLOT(this, 1) == prev(SLOT(this, 1)));
}
