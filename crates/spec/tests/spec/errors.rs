//! Errors, at their places.

use crate::mock::Mock;
use indenture_spec::{SpecError, assume, judge, parse};
use indenture_term::Terms;

fn first_error(text: &str) -> Result<(), SpecError> {
    let (spec, terms) = (parse(text)?, Terms::default());
    let mock = Mock::any_step(&terms);
    spec.assumptions.iter().try_for_each(|formula| assume(&terms, &mock, formula).map(drop))?;
    spec.properties.iter().try_for_each(|property| judge(&terms, &mock, &property.formula).map(drop))
}

/// The error is at the part between `«` and `»`.
fn check_file(marked: &str, message: &str) {
    let error = first_error(&marked.replace(['«', '»'], "")).expect_err(marked);
    let (start, end) = (marked.find('«').unwrap(), marked.find('»').unwrap() - '«'.len_utf8());
    assert_eq!((error.span.start as usize, error.span.end as usize), (start, end), "{marked}: {error}");
    assert!(error.message.contains(message), "{marked}: {error}");
}

fn check(marked: &str, message: &str) {
    check_file(&format!("property a {{ {marked}; }}"), message);
}

#[test]
fn errors_of_syntax() {
    check_file("property a { p; } property «a» { q; }", "already a property");
    check_file("property a { p; «property» b { q; }", "expected `}`");
    check_file("contract Spec { property a { p; }«»", "the end of the file");
    check_file("property a { p; } «/*» property b { q; }", "never closed");
    check_file("pragma solidity 0.5\n«import» 'a';", "expected `property`");
    check("p «q»", "expected `;`");
    check("x «=» 1", "equality is `==`");
    check("x «&» 1", "no bitwise operators");
    check("x > «1.5»", "not a whole number");
    check("x > «12ab»", "not a number");
    check("x > «1e999»", "too large");
    check("«once(p, q)»", "takes one argument");
    check("p && «reachable»(q)", "the whole formula");
    check("forall a«.» p", "and a type");
    check("forall a: «uint7». p", "`address`");
    check("«x + 1» reverts if p", "expected a function");
    check("C.f() «must» fail", "must succeed if");
}

#[test]
fn errors_of_type_and_time() {
    check("always(«x + 1»)", "expected a truth, found a number");
    check("true || «p» + 1 > 0", "expected a number, found a truth");
    check("«x == true»", "can't compare a number with a truth");
    check("(«p ? 1 : q») > 0", "not a number and a truth");
    check("«x»[0] > 0", "found a number");
    check("«m» > 0", "has no value");
    check("«C.z» > 0", "nothing is named `z`");
    check("SUM(«p») > 0", "expected a number");
    check("«C» reverts if p", "no function");
    check("prev(x + «prev(y)») > 0", "inside `prev`");
    check("C.f() reverts if «prev(p)»", "leave out `prev`");
    check("x ** «y» > 0", "must be a constant");
    check("x << «-1» > 0", "must be a constant");
}

#[test]
fn quantifiers_that_one_value_cannot_stand_for() {
    for place in [
        "!(#)",
        "(#) ==> p",
        "(#) == p",
        "(#) <==> p",
        "once(#)",
        "(#) since p",
        "p since (#)",
        "(#) ? p : q",
        "!always(!(#))",
        "SUM((#) ? 1 : 0) > 0",
        "reachable(#)",
        "C.f() must succeed if #",
        "C.f() reverts if #",
        "m[#] > 0",
    ] {
        check(&place.replace('#', "«forall a: address. m[a] > 0»"), "`forall` can't stand");
    }
    check("always(«exists a: address. m[a] > 0»)", "`exists` can't stand");
    check("C.f() reverts unless «exists a: address. m[a] > 0»", "`exists` can't stand");
    check_file("assume «forall a: address. m[a] > 0»;", "in an assumption");
    check_file("assume !(«exists a: address. m[a] > 0»);", "in an assumption");
}

#[test]
fn limits() {
    for (formula, message) in [
        ("(".repeat(100_000), "nested too deeply"),
        (format!("C.f{}", "(".repeat(100_000)), "nested too deeply"),
        ("!".repeat(100_000), "nested too deeply"),
        ("x + ".repeat(100_000), "nested too deeply"),
        (format!("m{}", "[0]".repeat(100_000)), "nested too deeply"),
        ("forall a: bool. ".repeat(1000), "too many quantified"),
        (" ".repeat(2 << 20), "too large"),
        ("(x + y + s + prev(x) + prev(y)) ** 9 > 0".into(), "multiplied out"),
        ("(2 ** 1000) ** 1000 > 0".into(), "can reach"),
        ("SUM(x * y) > 0".into(), "too much"),
    ] {
        let error = first_error(&format!("property a {{ {formula}; }}")).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
    first_error(&format!("property a {{ {}p{}; }}", "once(".repeat(250), ")".repeat(250))).unwrap();
}
