//! SARIF 2.1. Nearly every part of a result is optional, and may instead be found in its rule or
//! its run, so it is read as plain JSON, where a missing part is null.

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::region::{Region, Unit};
use super::{Finding, Fix, LeftOut, Report};
use crate::model::{Category, Line, Severity};

/// Bases that are defined by each other could go round for ever.
const MAX_BASE_DEPTH: usize = 8;

pub fn read(log: &Value, report: &mut Report) -> Result<()> {
    let version = log["version"].as_str().unwrap_or("2.1");
    ensure!(
        version.starts_with("2.1"),
        "this is SARIF {version}, and only 2.1 can be read"
    );
    let runs = log["runs"].as_array().context("`runs` is not a list")?;
    for (run_index, run) in runs.iter().enumerate() {
        let has_failed = |invocation: &Value| invocation["executionSuccessful"] == false;
        if !run["results"].is_array() || items(&run["invocations"]).iter().any(has_failed) {
            report.failed_tools.insert(tool_of(run));
        }
        for (index, result) in items(&run["results"]).iter().enumerate() {
            if let Some(why) = why_left_out(result) {
                report.leave_out(why);
                continue;
            }
            let finding = finding_of(run, result)
                .with_context(|| format!("runs[{run_index}].results[{index}] has no message"))?;
            report.findings.push(finding);
        }
    }
    Ok(())
}

fn why_left_out(result: &Value) -> Option<LeftOut> {
    let is_accepted = |it: &Value| it["status"].is_null() || it["status"] == "accepted";
    if result["kind"] == "pass" || result["kind"] == "notApplicable" {
        Some(LeftOut::Passing)
    } else if result["baselineState"] == "absent" {
        Some(LeftOut::Absent)
    } else {
        let is_suppressed = items(&result["suppressions"]).iter().any(is_accepted);
        is_suppressed.then_some(LeftOut::Suppressed)
    }
}

/// `None` if it has no message.
fn finding_of(run: &Value, result: &Value) -> Option<Finding> {
    let rule = rule_of(run, result);
    let locations = items(&result["locations"]).iter();
    let mut places = locations.map(|location| &location["physicalLocation"]);
    let place = places.find(|it| !it.is_null()).unwrap_or(&Value::Null);
    let paths = paths_of(run, &place["artifactLocation"]);
    let fixes = items(&result["fixes"]);
    let is_security = items(&rule["properties"]["tags"]).contains(&"security".into());
    Some(Finding {
        tool: tool_of(run),
        rule: rule_id_of(result).or_else(|| text(&rule["id"])),
        url: text(&rule["helpUri"]),
        message: message_of(run, rule, &result["message"])?,
        severity: severity_of(rule, result),
        category: match is_security {
            true => Category::Security,
            false => Category::default(),
        },
        region: region_of(run, &place["region"]),
        snippet: text(&place["region"]["snippet"]["text"]),
        fix: fixes.iter().find_map(|fix| fix_of(run, fix, &paths)),
        fingerprint: fingerprint_of(result),
        paths,
    })
}

fn tool_of(run: &Value) -> String {
    text(&run["tool"]["driver"]["name"]).unwrap_or_default()
}

fn rule_id_of(result: &Value) -> Option<String> {
    text(&result["ruleId"]).or_else(|| text(&result["rule"]["id"]))
}

fn rule_of<'a>(run: &'a Value, result: &Value) -> &'a Value {
    let rules = match number(&result["rule"]["toolComponent"]["index"]) {
        Some(extension) => &run["tool"]["extensions"][extension]["rules"],
        None => &run["tool"]["driver"]["rules"],
    };
    if let Some(index) = number(&result["ruleIndex"]).or(number(&result["rule"]["index"])) {
        return &rules[index];
    }
    let by_id = |id: String| items(rules).iter().find(|rule| rule["id"] == id);
    rule_id_of(result).and_then(by_id).unwrap_or(&Value::Null)
}

fn severity_of(rule: &Value, result: &Value) -> Severity {
    let is_failure = result["kind"].is_null() || result["kind"] == "fail";
    let usual = match is_failure {
        true => rule["defaultConfiguration"]["level"].as_str(),
        false => Some("none"),
    };
    match result["level"].as_str().or(usual) {
        Some("error") => Severity::Major,
        Some("note" | "none") => Severity::Info,
        _ => Severity::Minor,
    }
}

/// A message is given outright, or as the id of a pattern that the rule or the tool has.
fn message_of(run: &Value, rule: &Value, message: &Value) -> Option<String> {
    let id = message["id"].as_str().unwrap_or_default();
    let candidates = [
        &message["text"],
        &message["markdown"],
        &rule["messageStrings"][id]["text"],
        &run["tool"]["driver"]["globalMessageStrings"][id]["text"],
        &rule["shortDescription"]["text"],
    ];
    let pattern = candidates.into_iter().find_map(text)?;
    Some(match items(&message["arguments"]) {
        [] => pattern,
        arguments => fill_in(&pattern, arguments),
    })
}

/// Replaces each `{0}` with its argument, and each doubled brace with a single one.
fn fill_in(pattern: &str, arguments: &[Value]) -> String {
    let mut filled = String::new();
    let mut rest = pattern;
    while let Some(at) = rest.find(['{', '}']) {
        let (brace, after) = rest[at..].split_at(1);
        filled += &rest[..at];
        if brace == "{"
            && let Some((index, after)) = after.split_once('}')
            && let Ok(index) = index.parse::<usize>()
            && let Some(argument) = arguments.get(index).and_then(Value::as_str)
        {
            filled += argument;
            rest = after;
        } else {
            filled += brace;
            rest = after.strip_prefix(brace).unwrap_or(after);
        }
    }
    filled + rest
}

/// The path with its bases, then without them, since the tool may have run on another machine.
fn paths_of(run: &Value, artifact: &Value) -> Vec<String> {
    let artifact = match number(&artifact["index"]) {
        Some(index) if artifact["uri"].is_null() => &run["artifacts"][index]["location"],
        _ => artifact,
    };
    let mut uris = Vec::from_iter(text(&artifact["uri"]));
    let mut location = artifact;
    while let Some(uri) = uris.first().filter(|uri| !is_absolute(uri))
        && let Some(base_id) = location["uriBaseId"].as_str()
        && let Some(base) = run["originalUriBaseIds"][base_id]["uri"].as_str()
        && uris.len() <= MAX_BASE_DEPTH
    {
        let base = base.strip_suffix('/').unwrap_or(base);
        uris.insert(0, format!("{base}/{uri}"));
        location = &run["originalUriBaseIds"][base_id];
    }
    uris.iter().map(|uri| path_of(uri)).collect()
}

fn is_absolute(uri: &str) -> bool {
    uri.starts_with('/') || uri.starts_with("file:")
}

fn path_of(uri: &str) -> String {
    let prefixes = ["file://localhost", "file://", "file:"];
    let path = prefixes.iter().find_map(|prefix| uri.strip_prefix(prefix));
    let path = percent_decode_str(path.unwrap_or(uri));
    path.decode_utf8_lossy().into_owned()
}

fn region_of(run: &Value, region: &Value) -> Option<Region> {
    let unit = match run["columnKind"].as_str() {
        Some("utf16CodeUnits") => Unit::Utf16,
        Some("unicodeCodePoints") => Unit::Character,
        _ if tool_of(run) == "ruff" => Unit::Character,
        _ => Unit::Unstated,
    };
    let line = |key: &str| Line::new(number(&region[key])?.try_into().ok()?);
    let offsets = |start: &str, length: &str, unit| {
        Some(Region::Offsets {
            start: number(&region[start])?,
            length: number(&region[length]).unwrap_or(0),
            unit,
        })
    };
    let Some(start) = line("startLine") else {
        return offsets("charOffset", "charLength", unit)
            .or_else(|| offsets("byteOffset", "byteLength", Unit::Byte));
    };
    Some(Region::Columns {
        start: (start, number(&region["startColumn"]).unwrap_or(1)),
        end: (
            line("endLine").unwrap_or(start),
            number(&region["endColumn"]),
        ),
        unit,
    })
}

/// `None` unless it is one replacement, in the file that has one of `paths`.
fn fix_of(run: &Value, fix: &Value, paths: &[String]) -> Option<Fix> {
    let [change] = items(&fix["artifactChanges"]) else {
        return None;
    };
    let [replacement] = items(&change["replacements"]) else {
        return None;
    };
    let inserted = &replacement["insertedContent"];
    let is_binary = inserted["text"].is_null() && !inserted["binary"].is_null();
    let changed_paths = paths_of(run, &change["artifactLocation"]);
    if is_binary || !changed_paths.iter().any(|path| paths.contains(path)) {
        return None;
    }
    Some(Fix {
        region: region_of(run, &replacement["deletedRegion"])?,
        text: inserted["text"].as_str().unwrap_or_default().into(),
    })
}

fn fingerprint_of(result: &Value) -> Option<String> {
    let sets = ["fingerprints", "partialFingerprints"].map(|key| result[key].as_object());
    let values = sets.into_iter().flatten().flat_map(|set| set.values());
    // A tool may put a remark here, such as that a login is needed, which tells nothing apart.
    let mut values: Vec<_> = values.filter_map(text).collect();
    values.retain(|value| !value.contains(' '));
    values.sort();
    (!values.is_empty()).then(|| values.join(" "))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// `None` if it is blank.
fn text(value: &Value) -> Option<String> {
    let text = value.as_str().filter(|text| !text.trim().is_empty());
    text.map(String::from)
}

/// `None` also for -1, which means "not given".
fn number(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}
