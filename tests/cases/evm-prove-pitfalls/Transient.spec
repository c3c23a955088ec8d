property lock_unseen { always(!this.sawLock); }
property note_unseen { always(!this.sawNote); }
