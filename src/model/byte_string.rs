//! A text or a file's name that need not be UTF-8, on its way to or from Lua.

use std::ffi::OsStr;
use std::ops::Deref;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ByteString(
    #[serde(with = "serde_bytes")]
    #[schemars(with = "String")]
    pub Vec<u8>,
);

impl ByteString {
    pub fn as_path(&self) -> &Path {
        OsStr::from_bytes(&self.0).as_ref()
    }
}

impl Deref for ByteString {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&[u8]> for ByteString {
    fn from(bytes: &[u8]) -> ByteString {
        ByteString(bytes.to_vec())
    }
}

impl From<PathBuf> for ByteString {
    fn from(path: PathBuf) -> ByteString {
        ByteString(path.into_os_string().into_vec())
    }
}
