//! Markdown tables on standard output.

pub fn print_table<const COLUMNS: usize>(header: [&str; COLUMNS], rows: impl IntoIterator<Item = [String; COLUMNS]>) {
    println!("| {} |\n{}|", header.join(" | "), "|---".repeat(COLUMNS));
    for row in rows {
        println!("| {} |", row.map(|cell| cell.replace('|', "\\|")).join(" | "));
    }
    println!();
}

/// Cells of any types that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { [$($cell.to_string()),*] };
}
pub(crate) use row;

pub fn seconds(value: f64) -> String {
    format!("{value:.2} s")
}

pub fn yes_or_no(value: bool) -> &'static str {
    if value { "yes" } else { "no" }
}

/// Sorted, with each item once.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(std::collections::BTreeSet::from_iter(items)).join(", ")
}
