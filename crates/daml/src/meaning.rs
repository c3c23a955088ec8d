//! What names suggest. Daml has no notion of an asset or an issuer, so the rules go by the words that people use.

/// The lower-case words of a name in camel case or with underscores.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(letter);
    }
    spaced.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn has_word(name: &str, wanted: &str) -> bool {
    words(name).iter().any(|word| wanted.split(' ').any(|wanted| wanted == word))
}

fn ends_in(name: &str, wanted: &str) -> bool {
    words(name).last().is_some_and(|last| wanted.split(' ').any(|wanted| wanted == last))
}

/// A number that says how much of something there is.
pub fn is_amount(field: &str) -> bool {
    let nouns =
        "amount quantity qty balance value units shares points credits credit tokens coins funds principal miles notional cash";
    ends_in(field, nouns) && !has_word(field, "max min maximum minimum limit requested required per fee")
}

/// A path to a number that says how things are to be done.
pub fn is_setting(path: &str) -> bool {
    has_word(path, "config configuration settings parameters params limits policy schedule")
}

/// A number that says how much is to be paid.
pub fn is_price(field: &str) -> bool {
    is_amount(field) || ends_in(field, "price cost fee rent premium due deposit fare total salary")
}

pub fn is_deadline(field: &str) -> bool {
    has_word(field, "expires expiry expiration deadline until before end ends maturity due closes close")
}

/// A party who vouches for a contract, as a bank does for its money.
pub fn is_issuer(field: &str) -> bool {
    has_word(
        field,
        "issuer bank mint minter authority certifier oracle regulator custodian registrar depository treasury insurer",
    )
}

/// A party who runs the system, and whom contracts also name only to say where they belong.
pub fn is_operator(field: &str) -> bool {
    has_word(field, "dso admin operator")
}

/// A party whose contract it is.
pub fn is_holder(field: &str) -> bool {
    has_word(field, "owner holder user customer client member investor subject patient employee student licensee beneficiary")
}

/// A field that says what kind of thing is meant.
pub fn is_kind(field: &str) -> bool {
    has_word(field, "currency ccy instrument symbol ticker asset token denomination isin commodity product underlying")
}

/// A field that says which contract of the template is meant, as `orderId` does for a `PurchaseOrder`.
pub fn identifies(field: &str, template: &str) -> bool {
    matches!(&words(field)[..], [.., noun, _] if words(template).last() == Some(noun))
        && ends_in(field, "id number no ref reference code name")
}

/// Paperwork that someone can take up.
pub fn is_promise(template: &str) -> bool {
    ends_in(template, "proposal offer instruction transfer")
}

/// A template whose contracts only ask for something or tell of it, whatever amounts they name.
pub fn is_paperwork(template: &str) -> bool {
    let nouns = "request proposal offer order invitation invite instruction command application bid quote invoice claim receipt \
                 record report log entry notice notification statement confirmation event vote snapshot observation price rate \
                 expense timesheet bill cart basket budget estimate draft submission review rating score plan schedule task";
    ends_in(template, nouns)
}
