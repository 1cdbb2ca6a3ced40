//! Objects of a running Python, as the compiler is told of them.
//!
//! Under `globals = "import"` the specialiser does not work out a global: it puts a [`Question`] to
//! an interpreter that has run the module. `python/pycc/_live` is the other end. It serves any
//! interpreter that has the objects: one that pycc has started, or a script that uses `pycc.CC`.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::diagnostics::{Diagnostic, Sources};
use crate::types::{Dtype, Layout};

pub trait Live {
    /// The object, unless the global or the attribute does not exist.
    fn ask(
        &mut self,
        question: &Question,
        sources: &mut Sources,
    ) -> Result<Option<Object>, Diagnostic>;

    fn contents(
        &mut self,
        array: Handle,
        sources: &mut Sources,
    ) -> Result<(Geometry, Vec<u8>), Diagnostic>;
}

/// Two are equal if they stand for the same object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Handle(u32);

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// A name in one of the project's files.
    Global(String, String),
    /// What importing this name gives.
    Module(String),
    Attribute(Handle, String),
    Item(Handle, Key),
    Contents(Handle),
    /// How to get a [made](Object::Made) object, or a function that is foreign within itself.
    Recipe(Handle),
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Key {
    Int(i128),
    Str(String),
    Tuple(Vec<Key>),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Object {
    None,
    Ellipsis,
    Int(i128),
    Number {
        #[serde(deserialize_with = "dtype")]
        dtype: Dtype,
        python: bool,
        /// Those of each part.
        bits: Vec<u64>,
    },
    Str(String),
    Dtype(#[serde(deserialize_with = "dtype")] Dtype),
    Tuple(Vec<Object>),
    List(Vec<Object>),
    /// Pairs of a key and a value.
    Dict(Vec<Object>),
    Set(Vec<Object>),
    Frozenset(Vec<Object>),
    /// Start, stop and step.
    Range(Vec<Object>),
    Slice(Vec<Object>),
    Array(Handle),
    /// Its contents are those of an array.
    Bytes(Handle),
    /// A module of the project.
    Source(PathBuf),
    Function(Function),
    /// A module of a package that the prelude has.
    Library {
        module: String,
        itself: Foreign,
    },
    /// A function or a class of such modules, the likeliest of which comes first.
    Member {
        modules: Vec<String>,
        name: String,
        itself: Foreign,
    },
    Foreign(Foreign),
    /// An object that compiled code has its own of. Its recipe is an object too, often of the
    /// following kinds.
    Made {
        itself: Foreign,
        /// A file, and a global whose statement is to be used instead, if it compiles.
        global: Option<(PathBuf, String)>,
    },
    /// What a module of the prelude binds to a name.
    Prelude(String, String),
    Call {
        callee: Box<Object>,
        args: Vec<Object>,
        keywords: IndexMap<String, Object>,
    },
    Class(Class),
}

/// An object that compiled code cannot hold, though it can read attributes and items of it.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
pub struct Foreign {
    pub handle: Handle,
    /// As in "the module `json`".
    pub what: String,
    /// Why it is foreign, and what to do, if there is more to say than for any object.
    pub advice: Option<(String, String)>,
}

/// A function that is written in one of the project's files.
#[derive(Deserialize)]
pub struct Function {
    pub path: PathBuf,
    pub name: String,
    /// That of its first decorator, if it has one.
    pub line: u32,
    /// For a lambda, a line and a byte in it that are in its body.
    pub inside: Option<(u32, u32)>,
    /// The defaults of its parameters, and the variables that it has captured.
    pub held: IndexMap<String, Object>,
    pub itself: Foreign,
}

#[derive(Deserialize)]
pub struct Class {
    pub name: String,
    /// The file of its module.
    pub path: PathBuf,
    pub bases: Vec<Object>,
    pub attributes: IndexMap<String, Object>,
    pub itself: Handle,
}

/// Where the elements of an array are among its bytes.
#[derive(Deserialize)]
pub struct Geometry {
    #[serde(deserialize_with = "dtype")]
    pub dtype: Dtype,
    pub layout: Layout,
    pub shape: Vec<i64>,
    pub strides: Vec<i64>,
    pub offset: i64,
}

fn dtype<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Dtype, D::Error> {
    let name = String::deserialize(deserializer)?;
    Dtype::named(&name).ok_or_else(|| de::Error::custom(format!("unknown dtype `{name}`")))
}
