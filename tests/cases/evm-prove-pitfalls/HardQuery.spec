property never_factored { always(!this.factored); }
