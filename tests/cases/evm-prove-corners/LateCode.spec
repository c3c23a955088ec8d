property still_empty { always(FUNCTION == LateCode.run(address,address) ==> !HAS_CODE(LateCode.run(address,address)[1])); }
