//! What `--message-format json` writes to standard output.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::explain::Explanation;

/// Paths are absolute.
#[derive(Serialize)]
#[serde(tag = "reason", rename_all = "lowercase")]
pub enum Message<'a> {
    Module {
        name: &'a str,
        outputs: Vec<Cow<'a, str>>,
        fresh: bool,
        compiled: &'a [String],
        seconds: f64,
    },
    Checked {
        name: &'a str,
        emit: Vec<String>,
    },
    Explained(&'a Explanation),
    Finished {
        success: bool,
        inputs: Vec<Cow<'a, str>>,
        seconds: f64,
    },
    Created {
        paths: Vec<Cow<'a, str>>,
    },
    Cleaned {
        removed: Vec<Cow<'a, str>>,
    },
    Changed {
        path: Cow<'a, str>,
    },
    Command {
        /// None if a signal ended it.
        status: Option<i32>,
    },
}

impl Message<'_> {
    pub fn send(&self) {
        let line = serde_json::to_string(self).expect("it has only texts and numbers");
        print(&(line + "\n"));
    }
}

pub fn texts<'a, P: AsRef<Path> + 'a>(paths: impl IntoIterator<Item = &'a P>) -> Vec<Cow<'a, str>> {
    let paths = paths.into_iter();
    paths.map(|path| path.as_ref().to_string_lossy()).collect()
}

pub fn print(text: &str) {
    // A reader that has seen enough may close the pipe.
    io::stdout().write_all(text.as_bytes()).ok();
}
