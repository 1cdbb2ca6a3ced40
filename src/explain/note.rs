//! One thing that there is to say about a line.

use indexmap::IndexMap;
use serde::Serialize;

use crate::diagnostics::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Inferred,

    Fused,
    InPlace,
    Stack,
    Reused,
    Heap,
    HeapInLoop,
    Buffered,

    // From the cheapest that a check can be to the dearest.
    Removed,
    Unchecked,
    BeforeLoop,
    Once,
    InOuterLoop,
    InVectors,
    InLoop,

    Vectorised,
    Unrolled,
    Replaced,
    Routine,
    Outer,
    Scalar,

    Threaded,
    Serial,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Plain,
    Good,
    Costly,
}

impl Verdict {
    /// Its topic, the words that start a note, and how a reader should take it.
    pub fn meaning(self) -> (&'static str, &'static str, Tone) {
        use Tone::{Costly, Good, Plain};
        match self {
            Self::Inferred => ("types", "", Plain),
            Self::Fused => ("memory", "fused", Good),
            Self::InPlace => ("memory", "in place", Good),
            Self::Stack => ("memory", "on the stack", Good),
            Self::Reused => ("memory", "reused", Good),
            Self::Heap => ("memory", "on the heap", Plain),
            Self::HeapInLoop => ("memory", "on the heap, in a loop", Costly),
            Self::Buffered => ("memory", "buffered on overlap", Plain),
            Self::Removed => ("checks", "removed", Good),
            Self::Unchecked => ("checks", "switched off", Plain),
            Self::BeforeLoop => ("checks", "tested before the loop", Good),
            Self::Once => ("checks", "outside loops", Plain),
            Self::InOuterLoop => ("checks", "left in an outer loop", Plain),
            Self::InVectors => ("checks", "tested without a branch", Plain),
            Self::InLoop => ("checks", "left in the loop", Costly),
            Self::Vectorised => ("loop", "vectorised", Good),
            Self::Unrolled => ("loop", "unrolled", Good),
            Self::Replaced => ("loop", "replaced", Good),
            Self::Routine => ("loop", "library routine", Good),
            Self::Outer => ("loop", "outer loop", Plain),
            Self::Scalar => ("loop", "not vectorised", Costly),
            Self::Threaded => ("threads", "on threads", Good),
            Self::Serial => ("threads", "on one thread", Plain),
        }
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Note {
    pub topic: &'static str,
    pub verdict: Verdict,
    /// Source text in it is between backquotes.
    pub text: String,
    pub hint: Option<&'static str>,
    /// What it is about. It goes under the line on which the first starts.
    #[serde(skip)]
    pub spans: Vec<Span>,
    /// How many arrays, checks or loops those are.
    #[serde(skip)]
    pub count: usize,
    /// By name; the result is `return`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub types: IndexMap<String, String>,
    /// The kinds of its checks, or of what keeps its loop from vectorising.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<String>,
    /// By CPU level; 1 where it is not vectorised.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub widths: IndexMap<String, u32>,
    /// LLVM's own words, for the highest level.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
}

impl Note {
    pub fn new(verdict: Verdict, span: Span, text: impl Into<String>) -> Self {
        Self {
            topic: verdict.meaning().0,
            verdict,
            text: text.into(),
            hint: None,
            spans: vec![span],
            count: 1,
            types: IndexMap::new(),
            kinds: Vec::new(),
            widths: IndexMap::new(),
            remarks: Vec::new(),
        }
    }
}
