//! The lines of JSON that pass to and from a running Python.

use std::io::{BufRead, BufReader, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct Wire {
    from: BufReader<Box<dyn Read>>,
    to: Box<dyn Write>,
}

impl Wire {
    pub fn new(from: impl Read + 'static, to: impl Write + 'static) -> Self {
        Self {
            from: BufReader::new(Box::new(from)),
            to: Box::new(to),
        }
    }

    pub fn send(&mut self, message: &impl Serialize) {
        let line = serde_json::to_string(message).expect("it has only texts and numbers");
        // If Python has ended, no answer comes.
        self.to.write_all((line + "\n").as_bytes()).ok();
    }

    /// Passes over whatever Python itself printed as it started.
    pub fn next<Event: DeserializeOwned>(&mut self) -> Option<Event> {
        let mut lines = self.from.by_ref().lines().map_while(Result::ok);
        let event = lines.find_map(|line| Some(line[line.find(r#"{"event""#)?..].to_owned()))?;
        Some(serde_json::from_str(&event).expect("Python writes only these events"))
    }

    /// The bytes that follow an event.
    pub fn attachment(&mut self, size: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; size];
        self.from.read_exact(&mut bytes).ok().map(|()| bytes)
    }
}
