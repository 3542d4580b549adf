//! Generates the Lua types and the handshake's hash from the sidecar's table of requests, and
//! fails if the committed ones are stale. `make types` writes them afresh.

use expect_test::expect_file;
use review_summary::frontend::rpc::table::METHODS;
use review_summary::review::request::Effect;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::harness::project_file;

const GENERATED: &str =
    "--- Generated from `src/frontend/rpc/table.rs` by `make types`. Do not edit.\n";

#[test]
fn the_committed_types_and_hash_are_those_of_the_table() {
    let types = lua_types();
    let hash = blake3::hash(types.as_bytes()).to_hex();
    let protocol = format!("{}+{}", env!("CARGO_PKG_VERSION"), &hash[..12]);
    let files = [
        ("lua/review-summary/sidecar/types.lua", types),
        (
            "lua/review-summary/sidecar/protocol.lua",
            format!("{GENERATED}return \"{protocol}\"\n"),
        ),
        ("src/frontend/rpc/protocol.txt", protocol),
    ];
    for (path, text) in files {
        expect_file![project_file(path)].assert_eq(&text);
    }
}

#[test]
fn no_two_requests_share_a_name_and_each_refuses_an_unknown_parameter() {
    let mut generator = SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    for (index, method) in METHODS.iter().enumerate() {
        let name = method.name;
        assert!(METHODS[..index].iter().all(|it| it.name != name), "{name}");
        let params = (method.params_schema)(&mut generator).to_value();
        assert_eq!(params["additionalProperties"], false, "{name}");
    }
}

fn lua_types() -> String {
    let mut generator = SchemaSettings::default().for_serialize().into_generator();
    let mut params_generator = SchemaSettings::default().for_deserialize().into_generator();
    let mut calls = "\n---@class review-summary.Sidecar\n".to_owned();
    let mut declarations = String::new();
    for method in METHODS {
        let name = method.name;
        let params = (method.params_schema)(&mut params_generator).to_value();
        let answer = (method.answer_schema)(&mut generator).to_value();
        // The type checker picks among the fields of one name by the method that a call gives.
        let signature = format!(
            "fun(method: \"{name}\", source: review-summary.Source, \
             params?: review-summary.params.{name}): {}",
            lua_type(&answer)
        );
        calls += &format!(
            "---@field call {signature}, integer?
"
        );
        if method.effect != Effect::Reads {
            calls += &format!(
                "---@field write {signature}
"
            );
        }
        declarations += &declaration(&format!("params.{name}"), &params);
    }

    let mut named = params_generator.take_definitions(true);
    named.extend(generator.take_definitions(true));
    named.sort_keys();
    for (name, schema) in &named {
        declarations += &declaration(name, schema);
    }
    format!("---@meta\n{GENERATED}{calls}{declarations}")
}

/// A class for an object, and an alias for anything else.
fn declaration(name: &str, schema: &Value) -> String {
    let mut text = "\n".to_owned();
    for line in schema["description"].as_str().unwrap_or_default().lines() {
        text += &format!("{}\n", format!("--- {line}").trim_end());
    }
    if schema["properties"].is_null() {
        return text + &format!("---@alias review-summary.{name} {}\n", lua_type(schema));
    }
    text += &format!("---@class review-summary.{name}\n");
    for (field, description) in fields(schema) {
        // `public` keeps a field that is named `private` from being read as a keyword.
        let scope = if field.starts_with("private") {
            "public "
        } else {
            ""
        };
        let line = format!(
            "---@field {scope}{} {description}",
            field.replacen(':', "", 1)
        );
        text += &format!("{}\n", line.trim_end());
    }
    text
}

/// Each field as `name?: type`, with its description. A null is never sent, so it means "absent".
fn fields(schema: &Value) -> Vec<(String, String)> {
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let mut fields = Vec::new();
    for (name, field) in schema["properties"].as_object().unwrap() {
        let own_type = lua_type(field);
        let bare_type = own_type.trim_end_matches("|nil");
        let is_always_there = required.contains(&name.as_str().into()) && bare_type == own_type;
        let mark = if is_always_there { "" } else { "?" };
        let description = field["description"].as_str().unwrap_or_default();
        fields.push((
            format!("{name}{mark}: {bare_type}"),
            description.replace('\n', " "),
        ));
    }
    fields
}

fn lua_type(schema: &Value) -> String {
    if let Some(reference) = schema["$ref"].as_str() {
        return reference.replace("#/$defs/", "review-summary.");
    }
    if let Some(word) = schema.get("const") {
        return word.to_string();
    }
    if let Some(words) = schema["enum"].as_array() {
        return union(
            words
                .iter()
                .map(|word| word.to_string().replace("null", "nil")),
        );
    }
    if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        return union(choices.iter().map(lua_type));
    }
    match &schema["type"] {
        Value::Array(kinds) => union(kinds.iter().map(|kind| of_kind(kind, schema))),
        kind => of_kind(kind, schema),
    }
}

fn of_kind(kind: &Value, schema: &Value) -> String {
    match kind.as_str() {
        Some("null") => "nil".into(),
        Some("array") => match lua_type(&schema["items"]) {
            item if item.contains('|') => format!("({item})[]"),
            item => format!("{item}[]"),
        },
        Some("object") if schema["properties"].is_null() => "table".into(),
        Some("object") => {
            let fields = fields(schema).into_iter().map(|(field, _)| field);
            format!("{{ {} }}", Vec::from_iter(fields).join(", "))
        }
        Some(scalar) => scalar.into(),
        None => "any".into(),
    }
}

/// `nil` comes last, where `fields` looks for it.
fn union(choices: impl Iterator<Item = String>) -> String {
    let mut choices = Vec::from_iter(choices);
    choices.sort_by_key(|choice| choice == "nil");
    choices.dedup();
    choices.join("|")
}
