//! Reading a report of the lines that tests ran.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::model::RelPath;

const MAX_LCOV: u64 = 256 << 20;

/// For each source file of a report, whether each line ran.
pub struct Lcov(BTreeMap<PathBuf, BTreeMap<u32, bool>>);

impl Lcov {
    pub fn read(path: &Path) -> Result<Lcov> {
        let open = || {
            let file = File::open(path)?;
            ensure!(
                file.metadata()?.len() <= MAX_LCOV,
                "it is larger than the limit of {} MiB",
                MAX_LCOV >> 20
            );
            Lcov::parse(BufReader::new(file.take(MAX_LCOV)))
        };
        open().with_context(|| format!("cannot read the lcov file {}", path.display()))
    }

    pub fn parse(report: impl BufRead) -> Result<Lcov> {
        let mut files = BTreeMap::<_, BTreeMap<_, _>>::new();
        let mut source = PathBuf::new();
        for line in report.lines() {
            match line?.trim_start_matches('\u{feff}').trim().split_once(':') {
                Some(("SF", path)) => {
                    source = path.replace('\\', "/").trim_start_matches("./").into()
                }
                Some(("DA", data)) => {
                    let mut fields = data.split(',');
                    let number = fields.next().and_then(|number| number.parse().ok());
                    let (number, runs) = number
                        .zip(fields.next())
                        .with_context(|| format!("DA:{data} is malformed"))?;
                    let lines = files.entry(source.clone()).or_default();
                    *lines.entry(number).or_default() |= runs != "0";
                }
                _ => {}
            }
        }
        ensure!(!files.is_empty(), "it has no DA lines");
        Ok(Lcov(files))
    }

    /// Whether each line of a workspace's file ran. `None` if the report lacks the file.
    ///
    /// A report made elsewhere has other folders in front of its paths, so the shortest that ends
    /// alike is taken.
    pub fn lines_of(&self, root: &Path, path: &RelPath) -> Option<&BTreeMap<u32, bool>> {
        let is_other_file =
            |source: &Path| root.join(source) != root.join(path) && root.join(source).exists();
        let alike = self
            .0
            .iter()
            .filter(|(source, _)| source.ends_with(path) && !is_other_file(source));
        let (_, lines) = alike.min_by_key(|(source, _)| source.as_os_str().len())?;
        Some(lines)
    }
}
