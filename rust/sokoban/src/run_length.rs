//! The run-length notation of boards and moves: `3#` is `###`, and `2(ur)` is `urur`.

/// Why a text cannot be expanded.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RunLengthError {
    #[error("it expands to more than {0} symbols")]
    TooLong(usize),
    #[error("a count has nothing after it to repeat")]
    LooseCount,
    #[error("a count is zero")]
    ZeroCount,
    #[error("its brackets do not pair up")]
    Brackets,
}

/// Spells `text` out, and refuses it as soon as it would pass `most` bytes.
pub fn expand(text: &str, most: usize) -> Result<String, RunLengthError> {
    let mut plain = String::new();
    let mut groups = Vec::new();
    let mut count = None;
    for symbol in text.chars() {
        if let Some(digit) = symbol.to_digit(10) {
            count = Some(count.unwrap_or(0usize).saturating_mul(10).saturating_add(digit as usize));
            continue;
        }
        let (start, times) = match (symbol, count.take()) {
            (_, Some(0)) => return Err(RunLengthError::ZeroCount),
            (')', Some(_)) => return Err(RunLengthError::LooseCount),
            (')', None) => groups.pop().ok_or(RunLengthError::Brackets)?,
            ('(', times) => {
                groups.push((plain.len(), times.unwrap_or(1)));
                continue;
            }
            (_, times) => {
                plain.push(symbol);
                (plain.len() - symbol.len_utf8(), times.unwrap_or(1))
            }
        };
        let end = plain.len();
        if (end - start).saturating_mul(times).saturating_add(start) > most {
            return Err(RunLengthError::TooLong(most));
        }
        if end > start {
            (1..times).for_each(|_| plain.extend_from_within(start..end));
        }
    }
    match (count, groups.is_empty()) {
        (Some(_), _) => Err(RunLengthError::LooseCount),
        (_, false) => Err(RunLengthError::Brackets),
        _ => Ok(plain),
    }
}
