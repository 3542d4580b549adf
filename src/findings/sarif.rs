//! SARIF 2.1. Nearly every part of a result is optional, and may instead be found in its rule or
//! its run, so it is read as plain JSON, where a missing part is null.

use std::ptr;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::dialect::{Dialect, Format};
use super::json::{self, Entries};
use super::region::{Region, Unit};
use super::{Finding, Fix, LeftOut, MAX_TOTAL_TEXT_BYTES, Report};
use crate::model::{Category, Line, Severity, parse_time};

/// Bases that are defined by each other could go round for ever.
const MAX_BASE_DEPTH: usize = 8;

#[derive(Deserialize)]
struct Log<'a> {
    version: Option<String>,
    #[serde(borrow)]
    runs: Option<Entries<'a>>,
}

/// The parts of a run that are read. Its results are decoded one at a time.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    #[serde(borrow)]
    results: Option<Entries<'a>>,
    tool: Option<&'a RawValue>,
    invocations: Option<&'a RawValue>,
    artifacts: Option<&'a RawValue>,
    original_uri_base_ids: Option<&'a RawValue>,
    column_kind: Option<&'a RawValue>,
}

pub fn read(log: &RawValue, report: &mut Report) -> Result<()> {
    let Log { version, runs } = json::decode(log)?;
    let version = version.as_deref().unwrap_or("2.1");
    ensure!(
        version.starts_with("2.1"),
        "this is SARIF {version}, and only 2.1 can be read"
    );
    let runs = runs.context("this SARIF log has no `runs`")?;
    for (index, run) in runs.0.into_iter().enumerate() {
        read_run(run, report).with_context(|| format!("runs[{index}]"))?;
    }
    Ok(())
}

fn read_run(run: &RawValue, report: &mut Report) -> Result<()> {
    let parts: Run = json::decode(run)?;
    let mut run = Value::Null;
    for (key, part) in [
        ("tool", parts.tool),
        ("invocations", parts.invocations),
        ("artifacts", parts.artifacts),
        ("originalUriBaseIds", parts.original_uri_base_ids),
        ("columnKind", parts.column_kind),
    ] {
        run[key] = json::tree(part).context(key)?;
    }

    let invocations = items(&run["invocations"]);
    let has_failed = |invocation: &Value| invocation["executionSuccessful"] == false;
    report.tools.insert(tool_of(&run));
    if parts.results.is_none() || invocations.iter().any(has_failed) {
        report.failed_tools.insert(tool_of(&run));
    }
    let times = invocations.iter().filter_map(time_of);
    report.made_at = times.chain(report.made_at).min();

    for (index, result) in parts.results.unwrap_or_default().0.into_iter().enumerate() {
        let mut read = || {
            let result = json::tree(Some(result))?;
            match why_left_out(&result) {
                Some(why) => report.leave_out(why),
                None => report.add(finding_of(&run, &result))?,
            }
            anyhow::Ok(())
        };
        read().with_context(|| format!("results[{index}]"))?;
    }
    Ok(())
}

/// A time may be cut to the second, so the end of that second is the latest that it can mean.
fn time_of(invocation: &Value) -> Option<SystemTime> {
    let time = text(&invocation["startTimeUtc"]).or_else(|| text(&invocation["endTimeUtc"]))?;
    parse_time(&time)?.checked_add(Duration::from_secs(1))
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

fn finding_of(run: &Value, result: &Value) -> Finding {
    let rule = rule_of(run, result);
    let locations = items(&result["locations"]).iter();
    let mut places = locations.map(|location| &location["physicalLocation"]);
    let place = places.find(|it| !it.is_null()).unwrap_or(&Value::Null);
    let paths = paths_of(run, &place["artifactLocation"]);
    let fixes = items(&result["fixes"]);
    let is_security = items(&rule["properties"]["tags"]).contains(&"security".into());
    Finding {
        tool: tool_of(run),
        rule: rule_id_of(result).or_else(|| text(&rule["id"])),
        url: text(&rule["helpUri"]),
        message: message_of(run, rule, &result["message"]).unwrap_or_default(),
        severity: severity_of(run, rule, result),
        category: match is_security {
            true => Category::Security,
            false => Category::default(),
        },
        region: region_of(run, &place["region"]),
        snippet: text(&place["region"]["snippet"]["text"]),
        file_length: number(&place["artifactLocation"]["index"])
            .and_then(|index| number(&run["artifacts"][index]["length"])),
        fix: fixes.iter().find_map(|fix| fix_of(run, fix, &paths)),
        fingerprint: fingerprint_of(result),
        paths,
    }
}

fn tool_of(run: &Value) -> String {
    text(&run["tool"]["driver"]["name"]).unwrap_or_default()
}

fn dialect_of(run: &Value) -> Dialect {
    Dialect::of(&tool_of(run), Format::Sarif)
}

fn rule_id_of(result: &Value) -> Option<String> {
    text(&result["ruleId"]).or_else(|| text(&result["rule"]["id"]))
}

fn rule_of<'a>(run: &'a Value, result: &Value) -> &'a Value {
    let reference = &result["rule"];
    let index = number(&result["ruleIndex"]).or(number(&reference["index"]));
    let rule = find_rule(run, reference, index, rule_id_of(result).as_deref());
    rule.unwrap_or(&Value::Null)
}

/// A rule is named by its index, its guid or its id, in the driver or in an extension.
fn find_rule<'a>(
    run: &'a Value,
    reference: &Value,
    index: Option<usize>,
    id: Option<&str>,
) -> Option<&'a Value> {
    let components = components_of(run, &reference["toolComponent"]);
    if let Some(index) = index
        && let Some(rule) = components.first()?["rules"].get(index)
    {
        return Some(rule);
    }
    let rules = || components.iter().flat_map(|it| items(&it["rules"]));
    let with_id = |id: &str| rules().find(|rule| rule["id"] == id);
    let by_guid = rules().find(|rule| has_same(rule, reference, "guid"));
    // A result may add one more part to its rule's id, as in `CA5350/md5`.
    by_guid
        .or_else(|| with_id(id?))
        .or_else(|| with_id(id?.rsplit_once('/')?.0))
}

/// The driver or the extension that `reference` names. If it names none, all of them.
fn components_of<'a>(run: &'a Value, reference: &Value) -> Vec<&'a Value> {
    let extensions = &run["tool"]["extensions"];
    if let Some(index) = number(&reference["index"]) {
        return vec![&extensions[index]];
    }
    let mut all = vec![&run["tool"]["driver"]];
    all.extend(items(extensions));
    let by = |key| all.iter().find(|it| has_same(it, reference, key));
    match by("guid").or_else(|| by("name")) {
        Some(named) => vec![named],
        None => all,
    }
}

fn has_same(a: &Value, b: &Value, key: &str) -> bool {
    let both = a[key].as_str().zip(b[key].as_str());
    both.is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
}

fn severity_of(run: &Value, rule: &Value, result: &Value) -> Severity {
    let is_failure = result["kind"].is_null() || result["kind"] == "fail";
    let usual = || match is_failure {
        true => {
            overridden_level(run, rule, result).or(rule["defaultConfiguration"]["level"].as_str())
        }
        false => Some("none"),
    };
    match result["level"].as_str().or_else(usual) {
        Some("error") => Severity::Major,
        Some("note" | "none") => Severity::Info,
        _ => Severity::Minor,
    }
}

/// The level that the result's invocation gave to its rule, in place of the rule's default.
fn overridden_level<'a>(run: &'a Value, rule: &Value, result: &Value) -> Option<&'a str> {
    let invocations = match number(&result["provenance"]["invocationIndex"]) {
        Some(index) => items(&run["invocations"]).get(index..=index)?,
        None => items(&run["invocations"]),
    };
    let is_for_rule = |setting: &&Value| {
        let reference = &setting["descriptor"];
        let id = reference["id"].as_str();
        match find_rule(run, reference, number(&reference["index"]), id) {
            Some(named) => ptr::eq(named, rule),
            // A tool need not list its rules.
            None => id.is_some() && id == rule_id_of(result).as_deref(),
        }
    };
    let settings = |invocation: &'a Value| items(&invocation["ruleConfigurationOverrides"]);
    let mut own = invocations.iter().flat_map(settings).filter(is_for_rule);
    own.find_map(|setting| setting["configuration"]["level"].as_str())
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
    while let Some(at) = rest.find(['{', '}'])
        && filled.len() <= MAX_TOTAL_TEXT_BYTES
    {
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
        _ => dialect_of(run).unit,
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
        stands_for: dialect_of(run).fix_text,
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
