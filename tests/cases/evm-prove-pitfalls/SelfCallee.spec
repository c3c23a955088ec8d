property never_opened { always(!this.opened); }
property never_wrecked { always(!this.wrecked); }
