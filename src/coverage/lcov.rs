//! lcov's tracefile. Only `SF` and `DA` matter here, so the records that tools add do no harm.

use anyhow::{Context, Result, bail, ensure};

use super::{Report, fault};

pub fn parse(text: &str) -> Result<Report> {
    let mut report = Report::default();
    let mut file = None;
    for (row, line) in text.lines().enumerate() {
        let line = line.trim();
        let fault = |what| fault(row, line, what);
        match line.split_once(':') {
            Some(("SF", name)) => {
                ensure!(file.is_none(), fault("comes before end_of_record"));
                ensure!(!name.is_empty(), fault("names no file"));
                file = Some(report.file(name));
            }
            Some(("DA", data)) => {
                let file = file
                    .as_mut()
                    .with_context(|| fault("has no SF before it"))?;
                let mut fields = data.split(',');
                let fields = fields.next().zip(fields.next());
                let added = fields.and_then(|(number, runs)| file.add_line(number, runs));
                added.with_context(|| fault("is not DA:LINE,COUNT"))?;
            }
            Some(_) => {}
            None if line == "end_of_record" => file = None,
            None if line.is_empty() || line.starts_with('#') => {}
            None => bail!(fault("is no record")),
        }
    }
    ensure!(
        file.is_none(),
        "it is cut short, with no last end_of_record"
    );
    Ok(report)
}
