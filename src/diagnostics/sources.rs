//! The text of every file that a build has read, and positions in it.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::text;
use crate::cache::{Found, Inputs, Observation};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(u32);
entity_impl!(FileId, "file");

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self {
            file,
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

struct File {
    name: String,
    text: String,
    line_starts: Vec<u32>,
}

/// A module as a running Python has it. That may be a cell of a notebook, or one of several that
/// were made from one file.
#[derive(Deserialize)]
pub struct Loaded {
    /// What it goes by, which need not exist.
    path: PathBuf,
    /// What messages call it.
    file: PathBuf,
    module: String,
    text: String,
}

pub struct Sources {
    pub inputs: Inputs,
    root: PathBuf,
    files: PrimaryMap<FileId, File>,
    /// With their import names.
    loaded: FxHashMap<PathBuf, (FileId, String)>,
}

impl Sources {
    /// Files under `root`, the manifest's folder, are named relative to it.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            inputs: Inputs::default(),
            root: root.into(),
            files: PrimaryMap::new(),
            loaded: FxHashMap::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// These stand in for whatever is on disk.
    pub fn adopt(&mut self, modules: impl IntoIterator<Item = Loaded>) {
        for it in modules {
            let file = self.add(self.shown(&it.file), it.text);
            self.loaded.insert(it.path, (file, it.module));
        }
    }

    /// The import name of a module that has been adopted.
    pub fn adopted_name(&self, path: &Path) -> Option<&str> {
        Some(&self.loaded.get(path)?.1)
    }

    pub fn shown(&self, path: &Path) -> String {
        let relative = path.strip_prefix(&self.root).unwrap_or(path);
        relative.display().to_string()
    }

    pub fn read(&mut self, path: &Path) -> io::Result<FileId> {
        if let Some(&(file, _)) = self.loaded.get(path) {
            return Ok(file);
        }
        let bytes = text::read(path).inspect_err(|_| {
            self.inputs.observe(path);
        })?;
        self.inputs.extend([Observation {
            path: path.to_owned(),
            found: Found::file(&bytes),
        }]);
        let (name, text) = (self.shown(path), text::decode(&bytes)?);
        let known = (self.files.iter()).find(|(_, file)| file.name == name && file.text == text);
        Ok(match known {
            Some((id, _)) => id,
            None => self.add(name, text),
        })
    }

    pub fn add(&mut self, name: String, text: String) -> FileId {
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        self.files.push(File {
            name,
            text,
            line_starts,
        })
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.files[file].name
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.files[file].text
    }

    pub fn snippet(&self, span: Span) -> &str {
        &self.text(span.file)[span.range()]
    }

    /// The line on which a span starts, counted from 1.
    pub fn line(&self, span: Span) -> u32 {
        let starts = &self.files[span.file].line_starts;
        starts.partition_point(|&start| start <= span.start) as u32
    }

    /// The line on which a span starts, and the bytes before it there, as CPython gives a place.
    pub fn position(&self, span: Span) -> (u32, u32) {
        let line = self.line(span);
        (
            line,
            span.start - self.files[span.file].line_starts[line as usize - 1],
        )
    }

    /// The character of its line at which a span starts, counted from 1.
    pub fn column(&self, span: Span) -> u32 {
        let File {
            text, line_starts, ..
        } = &self.files[span.file];
        let start = line_starts[self.line(span) as usize - 1] as usize;
        let before = &text[start..text.floor_char_boundary(span.range().start)];
        before.chars().count() as u32 + 1
    }

    /// `file:line`.
    pub fn place(&self, span: Span) -> String {
        format!("{}:{}", self.name(span.file), self.line(span))
    }
}
