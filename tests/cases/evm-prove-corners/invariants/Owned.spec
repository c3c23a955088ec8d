property never_paused { always(!Owned.paused); }
