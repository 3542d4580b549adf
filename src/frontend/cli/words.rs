//! Values of options that both the main commands and those of `triage` take.

use std::fmt::Display;
use std::str::FromStr;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::model::parse_word;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// One of the product's words, offered in lower case.
pub fn word<W: FromStr + VariantArray + Display + Clone + Send + Sync>()
-> impl TypedValueParser<Value = W> {
    let choices = W::VARIANTS
        .iter()
        .map(|word| word.to_string().to_lowercase());
    PossibleValuesParser::new(choices).try_map(|text| parse_word("word", &text))
}
