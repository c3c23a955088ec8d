property never_spoiled { always(!this.spoiled && !this.Spoiled); }
property never_caught { always(!this.caught); }
property never_refused { always(!this.refused); }
