//! Making a request through the library, for what only Neovim could ask of the binary.

use review_summary::model::Actor;
use review_summary::review::context::{Caller, Context};
use review_summary::review::editor::Editor;
use review_summary::review::request::Request;
use review_summary::workspace::Workspace;

use super::Sandbox;

impl Sandbox {
    pub fn request<R: Request>(&self, request: R) -> R::Answer {
        self.request_in("", request)
    }

    /// As if the reviewer were in the file `path`.
    pub fn request_in<R: Request>(&self, path: &str, request: R) -> R::Answer {
        let caller = Caller {
            actor: Actor::Reviewer,
            author: Some("ada".into()),
            ..Caller::default()
        };
        let mut context = Context::new(Workspace::holding(&self.root, &self.root).unwrap(), caller);
        context.editor = Some(Editor {
            name: Some(self.root.join(path)),
            ..Editor::default()
        });
        context.run(request).unwrap()
    }
}
