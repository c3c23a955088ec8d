assume this.level == 5;

property anything { always(this.level == 77); }
