//! Reading a TOML document one value at a time.
//!
//! Deserialising a whole document stops at its first error. Here serde reads each value alone,
//! so that one run reports every error, each with its span.

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostics::{Diagnostic, Diagnostics, FileId, Span};

/// A key and its value.
#[derive(Clone)]
pub struct Entry<'a> {
    pub key: String,
    pub key_span: Span,
    pub span: Span,
    value: DeValue<'a>,
}

impl<'a> Entry<'a> {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        let value = Spanned::new(self.span.range(), self.value.clone());
        T::deserialize(value.into_deserializer()).map_err(|error| self.invalid(error.message()))
    }

    /// Reads a string that is one of `choices`.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let (key, text) = (&self.key, self.read::<String>()?);
        if let Some((_, choice)) = choices.iter().find(|(name, _)| *name == text) {
            return Ok(*choice);
        }
        let names = choices.iter().map(|(name, _)| *name);
        let quoted: Vec<_> = names.clone().map(|name| format!("`{name}`")).collect();
        let error =
            Diagnostic::error(format!("unknown value `{text}` for `{key}`")).suggest(&text, names);
        Err(error.label(self.span, format!("expected {}", quoted.join(" or "))))
    }

    /// The items of a list. Any other value stands for a list of one.
    pub fn items(self) -> Result<Vec<Self>, Diagnostic> {
        let DeValue::Array(array) = &self.value else {
            return Ok(vec![self]);
        };
        if array.is_empty() {
            return Err(self.invalid("the list is empty"));
        }
        let item = |item: &Spanned<DeValue<'a>>| Self {
            key: self.key.clone(),
            key_span: self.key_span,
            span: Span::new(self.span.file, item.span()),
            value: item.get_ref().clone(),
        };
        Ok(array.iter().map(item).collect())
    }

    pub fn is_flag(&self) -> bool {
        self.value.is_bool()
    }

    pub fn is_table(&self) -> bool {
        self.value.is_table()
    }

    pub fn table(self) -> Result<Table<'a>, Diagnostic> {
        match self.value {
            DeValue::Table(table) => Ok(Table::new(table, self.span)),
            _ => Err(self.invalid("expected a table")),
        }
    }

    pub fn invalid(&self, why: impl Into<String>) -> Diagnostic {
        Diagnostic::error(format!("invalid value for `{}`", self.key)).label(self.span, why)
    }
}

/// The entries that nobody has taken yet. The keys that were asked for are the known ones.
pub struct Table<'a> {
    pub span: Span,
    pub entries: Vec<Entry<'a>>,
    asked: Vec<&'static str>,
}

impl<'a> Table<'a> {
    pub fn parse(text: &'a str, file: FileId) -> Result<Self, Diagnostic> {
        let start = Span::new(file, 0..0);
        let document = DeTable::parse(text).map_err(|error| {
            let span = error.span().map_or(start, |range| Span::new(file, range));
            let (before, after) = text.split_at_checked(span.range().start).unzip();
            let line = before.and_then(|it| it.rsplit('\n').next());
            let is_bare = line.is_some_and(|it| it.contains('=') && !it.contains(['"', '\'']));
            let mut error =
                Diagnostic::error(format!("invalid TOML: {}", error.message())).at(span);
            error.help = is_bare.then(|| "text needs quotes, as in `area = \"f8(f8)\"`".to_owned());
            error.note_if_invisible(after)
        })?;
        Ok(Self::new(document.into_inner(), start))
    }

    fn new(table: DeTable<'a>, span: Span) -> Self {
        let entries = table.into_iter().map(|(key, value)| Entry {
            key_span: Span::new(span.file, key.span()),
            key: key.into_inner().into_owned(),
            span: Span::new(span.file, value.span()),
            value: value.into_inner(),
        });
        Self {
            span,
            entries: entries.collect(),
            asked: Vec::new(),
        }
    }

    pub fn take(&mut self, key: &'static str) -> Option<Entry<'a>> {
        self.asked.push(key);
        let position = self.entries.iter().position(|entry| entry.key == key)?;
        Some(self.entries.remove(position))
    }

    pub fn span_of(&self, key: &str) -> Option<Span> {
        let entry = self.entries.iter().find(|entry| entry.key == key);
        entry.map(|entry| entry.span)
    }

    /// `owner` names the table for the user: "this module".
    pub fn require(&mut self, key: &'static str, owner: &str) -> Result<Entry<'a>, Diagnostic> {
        let missing = Diagnostic::error(format!("{owner} has no `{key}`")).at(self.span);
        self.take(key).ok_or(missing)
    }

    pub fn report_unknown_keys(self, diagnostics: &mut Diagnostics) {
        for Entry { key, key_span, .. } in self.entries {
            let error = Diagnostic::error(format!("unknown key `{key}`")).at(key_span);
            let error = error.help(format!("the keys here are {}", self.asked.join(", ")));
            diagnostics.push(error.suggest(&key, self.asked.iter().copied()));
        }
    }
}
