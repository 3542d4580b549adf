//! The JSON in an agent's answer.

use serde_json::Value;

use crate::summary::StandIns;

pub fn take_out_stand_ins(value: &mut Value, stand_ins: &StandIns) {
    let take_out = |inner| take_out_stand_ins(inner, stand_ins);
    match value {
        Value::String(text) => *text = stand_ins.take_out(text),
        Value::Array(list) => list.iter_mut().for_each(take_out),
        Value::Object(fields) => fields.values_mut().for_each(take_out),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// The last JSON object that has one of `keys`, whatever prose or code fence is around.
pub fn find_json(mut text: &str, keys: &[&str]) -> Result<Value, String> {
    let mut found = Err(format!(
        "the answer has no JSON object with the key {:?}",
        keys[0]
    ));
    while let Some(start) = text.find('{') {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
        // Invalid JSON is a fault only if it begins like an answer. Other braces are prose.
        let is_meant = text[start + 1..]
            .trim_start()
            .strip_prefix('"')
            .is_some_and(|rest| keys.iter().any(|key| rest.starts_with(key)));
        match values.next() {
            Some(Ok(object)) if keys.iter().any(|key| object.get(key).is_some()) => {
                found = Ok(object)
            }
            Some(Err(error)) if is_meant => {
                found = found.or(Err(format!("the JSON is not valid: {error}")))
            }
            _ => {}
        }
        text = &text[start + values.byte_offset().max(1)..];
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_json_is_found_among_prose_and_fences() {
        for (answer, expected) in [
            (r#"{"files":[1]}"#, "[1]"),
            (
                "\u{feff}Here {as asked}:\r\n```json\r\n\
                 { \"note\": \"}\", \"files\": [1] }\r\n```\r\nDone {",
                "[1]",
            ),
            (
                r#"First {"files":[1]}, no, rather {"files":[2]} {"other":3}"#,
                "[2]",
            ),
            (
                "I cannot help with that.",
                r#"the answer has no JSON object with the key "files""#,
            ),
            (
                r#"{"files":[{"path":"a"},"#,
                "the JSON is not valid: EOF while parsing a value at line 1 column 23",
            ),
        ] {
            assert_eq!(
                find_json(answer, &["files"]).map_or_else(|it| it, |it| it["files"].to_string()),
                expected
            );
        }
    }
}
