//! The content of a folder that is one row of a changeset.

use bstr::ByteSlice;

use super::{Content, Mode};

pub struct FolderListing {
    /// What the folder is. A submodule's title is its commit's id, so the listing of a submodule
    /// with no edits equals what git stores for it.
    pub title: String,
    /// The name of each new or edited file, with a stamp that changes when the file does.
    pub files: Vec<(String, String)>,
}

impl FolderListing {
    pub fn of(content: &Content) -> FolderListing {
        let bytes = content.bytes.clone().unwrap_or_default();
        let text = bytes.to_str_lossy();
        let mut fields = text.split('\0').map(String::from);
        let title = fields.next().unwrap_or_default();
        let mut files = Vec::new();
        while let (Some(name), Some(stamp)) = (fields.next(), fields.next()) {
            files.push((name, stamp));
        }
        FolderListing { title, files }
    }

    pub fn into_content(self, mode: Mode) -> Content {
        let mut fields = vec![self.title];
        for (name, stamp) in self.files {
            fields.extend([name, stamp]);
        }
        Content::new(mode, fields.join("\0").into_bytes())
    }
}
