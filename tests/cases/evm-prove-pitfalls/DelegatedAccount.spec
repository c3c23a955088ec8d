property never_interrupted { always(!this.interrupted); }
property origin_has_no_code { always(FUNCTION == this.greet() ==> !HAS_CODE(tx.origin)); }
