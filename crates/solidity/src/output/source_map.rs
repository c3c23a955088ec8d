//! solc's compressed source maps: `start:length:file:jump:depth` per instruction, where an empty field repeats the last.

/// `None` where the compiler writes -1, for code that belongs to no source.
pub fn decode<T>(map: &str, span: impl Fn(u32, u32, u32) -> Option<T>) -> Result<Vec<Option<T>>, String> {
    if map.is_empty() {
        return Ok(Vec::new());
    }
    let mut current = [None; 3];
    let entries = map.split(';').map(|entry| {
        for (value, field) in current.iter_mut().zip(entry.split(':')).filter(|(_, field)| !field.is_empty()) {
            let number: i64 = field.parse().map_err(|_| format!("`{field:.20}` in the source map is not a number"))?;
            *value = u32::try_from(number).ok();
        }
        Ok(match current {
            [Some(start), Some(length), Some(file)] => span(file, start, start.saturating_add(length)),
            _ => None,
        })
    });
    entries.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_fields_repeat_and_minus_one_is_nowhere() {
        let decoded = decode("4:6:1:-:0;;:2;9::0:i;::-1;-1:-1:0;3:1", |file, start, end| Some((file, start, end))).unwrap();
        assert_eq!(decoded, [Some((1, 4, 10)), Some((1, 4, 10)), Some((1, 4, 6)), Some((0, 9, 11)), None, None, Some((0, 3, 4))]);
    }

    #[test]
    fn a_word_is_an_error() {
        assert!(decode("1:two:0", |_, _, _| Some(())).unwrap_err().contains("`two`"));
    }
}
