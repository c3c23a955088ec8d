//! How a specification's text is read, and where its errors are shown.

use crate::workspace::*;

const SPEC: &str = "// The till’s bounds.
property capped { always(Till.total <= 9); }
property empty {
    always(Till.total == 0);
}
";

fn prove(spec: &str, options: &str) -> Run {
    Workspace::with(&[("Shop.sol", SHOP), ("Till.spec", spec)]).run(&format!("prove Shop.sol --spec Till.spec {options}"))
}

fn as_on_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn an_error_has_its_file_line_and_column() {
    for (mistake, place) in [
        ("Till.total == )", "Till.spec:4:26"),
        ("/* é */ Till.total # 0", "Till.spec:4:31"),
        ("Till.total > 0 && 5", "Till.spec:4:30"),
        ("Till.total == 0 || absent", "Till.spec:4:31"),
    ] {
        let spec = SPEC.replace("Till.total == 0", mistake);
        prove(&spec, "").is_refused_for(place);
        prove(&as_on_windows(&spec), "").is_refused_for(place);
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    // Without the comment, a property shares its line with the mark.
    for spec in [SPEC, SPEC.split_once('\n').unwrap().1] {
        let [plain, windows] = [spec.into(), as_on_windows(spec)].map(|spec| prove(&spec, "--format json").gather("properties"));
        for properties in [&plain, &windows] {
            assert_eq!(properties.iter().map(|property| &property["verdict"]).collect::<Vec<_>>(), ["proved", "violated"]);
        }
        for (plain, windows) in plain.iter().zip(&windows) {
            assert_eq!(plain["location"]["line"], windows["location"]["line"]);
            assert_eq!(plain["location"]["column"], windows["location"]["column"], "the column of {}", plain["name"]);
        }
    }
}
