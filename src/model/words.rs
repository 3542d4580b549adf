//! The closed sets of words. Each parses in any letter case and prints as it is spelled in JSON.

use std::fmt::Display;
use std::str::FromStr;

use strum::VariantArray;

/// Defines enums, each as `Name in "case" { Variants }`, where the case is the one used in JSON.
macro_rules! words {
    ($($(#[$doc:meta])* $name:ident in $case:literal { $($variants:tt)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, schemars::JsonSchema)]
        #[derive(strum::Display, strum::EnumMessage, strum::EnumString, strum::VariantArray)]
        #[serde(rename_all = $case)]
        #[schemars(inline, description = "")]
        #[strum(serialize_all = $case, ascii_case_insensitive)]
        pub enum $name { $($variants)* }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                // An error says "category" for a `ThemeCategory`: the name's last word.
                let name = stringify!($name);
                let what = name[name.rfind(char::is_uppercase).unwrap_or(0)..].to_lowercase();
                let text = String::deserialize(input)?;
                $crate::model::parse_word(&what, &text).map_err(serde::de::Error::custom)
            }
        }
    )*};
}
pub(crate) use words;

words! {
    #[derive(Default)]
    Category in "PascalCase" {
        Bug,
        Style,
        Performance,
        Security,
        #[default]
        Suggestion,
        Question,
        #[strum(to_string = "Nitpick", serialize = "nit")]
        Nitpick,
    }

    /// Ordered most severe first.
    #[derive(Default)]
    Severity in "PascalCase" {
        Critical,
        Major,
        #[default]
        Minor,
        Info,
    }

    /// `Addressed` is the word of the code's author; `Resolved` is the reviewer's.
    Status in "lowercase" { Open, Addressed, Resolved }

    Kind in "lowercase" { Marker, Annotation }

    /// What became of the lines that feedback was given on. Lines that were only moved or
    /// re-indented are `Unchanged`.
    Code in "lowercase" { Unchanged, Edited, Deleted }

    /// `Old` lines are those of the review's base.
    Side in "lowercase" { New, Old }

    /// Why a comment deserves a second look.
    Flag in "lowercase" {
        /// It is `addressed`, yet there is no evidence.
        Unchanged,
        /// The marker was removed, yet its code is the same.
        Vanished,
    }

    /// How a file differs between two revisions.
    ChangeKind in "lowercase" { Added, Modified, Deleted, Renamed }

    Verdict in "lowercase" { Accept, Revise, Reject }

    Scope in "lowercase" { File, Review, Workspace }

    /// The scopes that need no current file. `Review` leaves out the markers in unchanged files.
    ListScope in "lowercase" { Review, Workspace }

    Filter in "lowercase" { All, Unresolved, Addressed, Mine }

    Sort in "lowercase" { Position, Author, Line }
}

/// Parses one of a set of words, with an error that lists the choices.
pub fn parse_word<W: FromStr + VariantArray + Display>(
    what: &str,
    text: &str,
) -> anyhow::Result<W> {
    text.trim().parse().map_err(|_| {
        let choices: Vec<_> = W::VARIANTS
            .iter()
            .map(|word| word.to_string().to_lowercase())
            .collect();
        anyhow::anyhow!("unknown {what} {text:?}; use one of {}", choices.join(", "))
    })
}
