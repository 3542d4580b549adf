//! A scripted agent that speaks MCP to the real server.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::Sandbox;

pub struct Agent {
    server: Child,
    answers: BufReader<ChildStdout>,
    _sandbox: Sandbox,
}

impl Agent {
    /// It gives its name as `builder`.
    pub fn connect(sandbox: &Sandbox) -> Agent {
        Agent::connect_to(sandbox, &mut sandbox.command("mcp"))
    }

    pub fn connect_to(sandbox: &Sandbox, server: &mut std::process::Command) -> Agent {
        let mut server = server
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut agent = Agent {
            answers: BufReader::new(server.stdout.take().unwrap()),
            server,
            _sandbox: sandbox.clone(),
        };
        let client = json!({ "name": "builder", "version": "1" });
        agent.request(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        agent.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        agent
    }

    /// A tool's structured result, or the text of its error.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let result = self.request(
            "tools/call",
            json!({ "name": tool, "arguments": arguments }),
        );
        match result["isError"].as_bool() {
            Some(true) => Err(result["content"][0]["text"].as_str().unwrap().into()),
            _ => Ok(result["structuredContent"].clone()),
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        let answer: Value = serde_json::from_str(&line).unwrap();
        assert!(answer["error"].is_null(), "{answer}");
        answer["result"].clone()
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = self.server.wait();
    }
}
