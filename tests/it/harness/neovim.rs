//! The Neovim on PATH in a real terminal. Keys go in through the pty, and the screen is what an
//! emulator shows. A socket beside it allows exact questions.
//!
//! Lua that is more than a short expression is in `tests/it/lua/`. Each test's Neovim has the
//! module `probes.lua` from there as the global `probes`.

use std::io::{BufReader, Read, Write};
use std::num::NonZeroU16;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};
use serde_json::{Value, json};

use super::{BINARY, PROJECT, Sandbox, eventually, project_file};

type Keyboard = Arc<Mutex<Box<dyn Write + Send>>>;

const KEYS: [(&str, &str); 8] = [
    ("<CR>", "\r"),
    ("<Esc>", "\x1b[27u"),
    ("<Tab>", "\t"),
    ("<C-s>", "\x13"),
    ("<C-t>", "\x14"),
    ("<C-l>", "\x0c"),
    ("<C-o>", "\x0f"),
    ("<C-w>", "\x17"),
];

pub struct Neovim {
    child: Box<dyn Child + Send + Sync>,
    terminal: Box<dyn MasterPty + Send>,
    keyboard: Keyboard,
    screen: Arc<Mutex<vt100::Parser>>,
    socket: UnixStream,
    _sandbox: Sandbox,
}

impl Neovim {
    /// At 80 by 24, with the plugin installed and `\` as the leader. `args` are split as a shell
    /// would split them.
    pub fn start(sandbox: &Sandbox, args: &str) -> Neovim {
        Neovim::start_with(sandbox, args, "", (80, 24))
    }

    /// `init` is Lua that runs before the plugin loads; it can add to the table `options`.
    pub fn start_with(
        sandbox: &Sandbox,
        args: &str,
        init: &str,
        (cols, rows): (u16, u16),
    ) -> Neovim {
        let folder = tempfile::tempdir_in(&sandbox.home).unwrap().keep();
        let (config, address) = (folder.join("init.lua"), folder.join("socket"));
        let probes = project_file("tests/it/lua/probes.lua");
        let prelude = [
            format!("vim.opt.rtp:prepend({PROJECT:?})"),
            "vim.o.swapfile = false".to_owned(),
            // Else opening a Python file starts every Python on PATH, to look for a module.
            "vim.g.loaded_python3_provider = 0".to_owned(),
            format!("probes = dofile({probes:?})"),
            format!("local options = {{ binary = {BINARY:?} }}"),
        ]
        .join("\n");
        std::fs::write(
            &config,
            format!("{prelude}\n{init}\nvim.g.review_summary = options"),
        )
        .unwrap();

        let mut command = CommandBuilder::new("nvim");
        command.args([
            "-i",
            "NONE",
            "-u",
            config.to_str().unwrap(),
            "--listen",
            address.to_str().unwrap(),
        ]);
        command.args(shell_words::split(args).unwrap());
        command.cwd(&sandbox.root);
        command.env_clear();
        sandbox
            .environment()
            .into_iter()
            .for_each(|(name, value)| command.env(name, value));
        command.env("TERM", "xterm-256color");
        let pty = portable_pty::native_pty_system()
            .openpty(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        let child = pty
            .slave
            .spawn_command(command)
            .expect("Neovim is on PATH; `make test` sees to that");

        let keyboard = Arc::new(Mutex::new(pty.master.take_writer().unwrap()));
        let screen = Arc::new(Mutex::new(vt100::Parser::new(cells(rows), cells(cols), 0)));
        emulate(
            pty.master.try_clone_reader().unwrap(),
            screen.clone(),
            keyboard.clone(),
        );
        let socket =
            eventually(|| UnixStream::connect(&address).map_err(|error| error.to_string()));
        socket
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        let neovim = Neovim {
            child,
            terminal: pty.master,
            keyboard,
            screen,
            socket,
            _sandbox: sandbox.clone(),
        };
        neovim.until("vim.v.vim_did_enter", json!(1));
        neovim
    }

    /// Types keys, with `<CR>` and the like for the special ones.
    pub fn keys(&self, keys: &str) -> &Neovim {
        let bytes = KEYS.iter().fold(keys.to_owned(), |keys, (name, bytes)| {
            keys.replace(name, bytes)
        });
        self.keyboard
            .lock()
            .unwrap()
            .write_all(bytes.as_bytes())
            .unwrap();
        self
    }

    /// Types `keys`, which open the editor, and waits until the sidecar has noted the checkout
    /// that the text is begun on. The editor itself does not wait long for that.
    #[track_caller]
    pub fn opens_editor(&self, keys: &str) -> &Neovim {
        self.lua("answered = probes.record_answers()");
        self.keys(keys).sees("<C-s>").until("answered.begin", true)
    }

    /// Clicks on the first `text` on screen.
    pub fn click(&self, text: &str) -> &Neovim {
        let screen = self.sees(text).screen();
        let (row, line) = screen
            .lines()
            .enumerate()
            .find(|(_, line)| line.contains(text))
            .unwrap();
        let at = format!(
            "\x1b[<0;{};{}",
            line[..line.find(text).unwrap()].chars().count() + 1,
            row + 1
        );
        self.keys(&format!("{at}M{at}m"))
    }

    pub fn resize(&self, cols: u16, rows: u16) -> &Neovim {
        self.screen
            .lock()
            .unwrap()
            .screen_mut()
            .set_size(cells(rows), cells(cols));
        self.terminal
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        self.until("{ vim.o.columns, vim.o.lines }", json!([cols, rows]))
    }

    pub fn screen(&self) -> String {
        let parser = self.screen.lock().unwrap();
        let rows = parser.screen().rows(0, parser.screen().size().1.get());
        rows.map(|row| format!("{}\n", row.trim_end())).collect()
    }

    /// Waits until `text` is on screen.
    #[track_caller]
    pub fn sees(&self, text: &str) -> &Neovim {
        self.wait_for_screen(&format!("{text:?}"), |screen| screen.contains(text))
    }

    /// Waits until `text` is not on screen.
    #[track_caller]
    pub fn sees_no(&self, text: &str) -> &Neovim {
        self.wait_for_screen(&format!("no {text:?}"), |screen| !screen.contains(text))
    }

    /// Waits until the screen holds each line of `picture`, one under the other, at any indent.
    #[track_caller]
    pub fn shows(&self, picture: &str) -> &Neovim {
        let picture: Vec<_> = picture
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect();
        self.wait_for_screen(&format!("\n{}\n", picture.join("\n")), |screen| {
            let lines: Vec<_> = screen.lines().collect();
            lines.windows(picture.len()).any(|lines| {
                lines
                    .iter()
                    .zip(&picture)
                    .all(|(line, part)| line.contains(part))
            })
        })
    }

    /// The value of a Lua expression.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.lua(&format!("return {expression}"))
    }

    /// Runs Lua, and returns what it does.
    #[track_caller]
    pub fn lua(&self, code: &str) -> Value {
        self.execute(code, json!([]))
    }

    #[track_caller]
    fn execute(&self, code: &str, args: Value) -> Value {
        let request = rmp_serde::to_vec(&(0, 1, "nvim_exec_lua", (code, args))).unwrap();
        (&self.socket).write_all(&request).unwrap();
        let answer = rmp_serde::from_read(BufReader::new(&self.socket));
        let (_, _, error, value): (u8, u8, Value, Value) =
            answer.unwrap_or_else(|error| panic!("{error}\n{}", self.screen()));
        assert!(error.is_null(), "{code}: {error}");
        value
    }

    /// Runs `tests/it/lua/{name}.lua` with the array `args` as its `...`, and returns its value.
    #[track_caller]
    pub fn script(&self, name: &str, args: Value) -> Value {
        self.execute(&lua_file(name), args)
    }

    /// Waits until a Lua expression has a value.
    #[track_caller]
    pub fn until(&self, expression: &str, expected: impl Into<Value>) -> &Neovim {
        let expected = expected.into();
        eventually(|| match self.eval(expression) {
            value if value == expected => Ok(self),
            value => Err(format!(
                "{expression} is {value}, not {expected}\n{}",
                self.screen()
            )),
        })
    }

    /// Waits until the current buffer holds `text`.
    #[track_caller]
    pub fn holds(&self, text: &str) -> &Neovim {
        self.until(
            "vim.api.nvim_buf_get_lines(0, 0, -1, true)",
            text.lines().collect::<Vec<_>>(),
        )
    }

    /// Waits until the cursor is at `place`, such as `src/a.rs:3`.
    #[track_caller]
    pub fn is_at(&self, place: &str) -> &Neovim {
        self.until("vim.fn.expand('%:.') .. ':' .. vim.fn.line('.')", place)
    }

    /// The process id of the running sidecar, if there is one.
    pub fn sidecar(&self) -> Option<u64> {
        self.eval("probes.sidecar_pid()").as_u64()
    }

    /// Types `keys` and waits for Neovim to exit.
    pub fn quit(mut self, keys: &str) {
        self.keys(keys);
        eventually(|| {
            self.child
                .try_wait()
                .unwrap()
                .ok_or_else(|| format!("still running\n{}", self.screen()))
        });
    }

    #[track_caller]
    fn wait_for_screen(&self, wanted: &str, is_right: impl Fn(&str) -> bool) -> &Neovim {
        eventually(|| {
            let screen = self.screen();
            assert!(
                !screen.contains("Press ENTER"),
                "a prompt blocks the editor\n{screen}"
            );
            if is_right(&screen) {
                Ok(self)
            } else {
                Err(format!("expected {wanted} on\n{screen}"))
            }
        })
    }
}

impl Drop for Neovim {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The text of `tests/it/lua/{name}.lua`.
pub fn lua_file(name: &str) -> String {
    std::fs::read_to_string(project_file(&format!("tests/it/lua/{name}.lua"))).unwrap()
}

fn cells(count: u16) -> NonZeroU16 {
    count.try_into().unwrap()
}

/// Feeds the emulator, and answers the two queries that Neovim waits for.
fn emulate(
    mut output: Box<dyn Read + Send>,
    screen: Arc<Mutex<vt100::Parser>>,
    keyboard: Keyboard,
) {
    std::thread::spawn(move || {
        let mut bytes = [0; 1 << 16];
        while let Ok(count @ 1..) = output.read(&mut bytes) {
            screen.lock().unwrap().process(&bytes[..count]);
            for (query, answer) in [("\x1b[5n", "\x1b[0n"), ("\x1b[c", "\x1b[?62c")] {
                if memchr::memmem::find(&bytes[..count], query.as_bytes()).is_some() {
                    _ = keyboard.lock().unwrap().write_all(answer.as_bytes());
                }
            }
        }
    });
}
