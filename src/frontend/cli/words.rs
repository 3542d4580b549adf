//! Values of options that both the main commands and those of `triage` take.

use std::fmt::Display;
use std::str::FromStr;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, VariantArray};

use crate::model::parse_word;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// One of the product's words, offered in lower case. Its other spellings, such as `nit`, work too.
pub fn word<W>() -> impl TypedValueParser<Value = W>
where
    W: FromStr + VariantArray + EnumMessage + Display + Clone + Send + Sync,
{
    let choices = W::VARIANTS.iter().map(|word| {
        let spellings = word.get_serializations().iter().copied();
        PossibleValue::new(word.to_string().to_lowercase()).aliases(spellings)
    });
    PossibleValuesParser::new(choices).try_map(|text| parse_word("word", &text))
}
