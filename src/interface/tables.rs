//! The tables that the runtime reads, as blocks of 8-byte words.
//!
//! Each method that returns words gives the fields of the struct of the same name in
//! runtime/core/src/tables.rs. An enum is its position and then its fields.

use cranelift_entity::{EntityRef, entity_impl};
use indexmap::IndexSet;

use super::{Frame, MARKER, Module, Overload, Site};
use crate::platform::Cpu;
use crate::types::{ArrayType, ClassKind, Dtype, ErrorClass, Exception, Kind, Layout, Piece, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlockId(u32);
entity_impl!(BlockId, "block");

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Word {
    Number(usize),
    /// The address of an earlier block.
    Block(BlockId),
    /// The address of a function, by its symbol.
    Function(String),
}

pub const NULL: Word = Word::Number(0);

#[derive(PartialEq, Eq, Hash)]
pub enum Block {
    /// Stored with a zero byte after it.
    Text(String),
    Words(Vec<Word>),
    /// The number keeps it apart from others of its size.
    Variable {
        number: usize,
        slots: usize,
    },
}

/// Equal blocks are stored once.
#[derive(Default)]
pub struct Image {
    blocks: IndexSet<Block>,
    /// The blocks that compiled code refers to.
    pub symbols: Vec<(String, BlockId)>,
}

/// How many slots a value fills when it is passed to or from an entry point.
pub fn slots(ty: &Type) -> usize {
    match ty {
        Type::None => 0,
        Type::Scalar(scalar) => scalar.dtype.parts(),
        Type::Array(array) => 2 + 2 * array.rank,
        Type::Str | Type::Bytes => 4,
        Type::Records(_, bytes) => slots(bytes),
        Type::Optional(inner) => 1 + slots(inner),
        Type::Class(class, fields) if class.kind == ClassKind::NamedTuple => {
            fields.iter().map(slots).sum()
        }
        Type::Tuple(items) => items.iter().map(slots).sum(),
        Type::Container(..) | Type::Class(..) => 1,
    }
}

/// An exception's `pycc_status`.
pub fn status(exception: Exception) -> usize {
    exception as usize + 1
}

impl Image {
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter()
    }

    fn add(&mut self, block: Block) -> BlockId {
        BlockId::new(self.blocks.insert_full(block).0)
    }

    pub(super) fn record(&mut self, fields: &[Vec<Word>]) -> BlockId {
        self.add(Block::Words(fields.concat()))
    }

    pub(super) fn c_string(&mut self, text: &str) -> Word {
        Word::Block(self.add(Block::Text(text.to_owned())))
    }

    pub(super) fn text(&mut self, text: &str) -> Vec<Word> {
        vec![self.c_string(text), Word::Number(text.len())]
    }

    /// An `Option<&T>`.
    pub(super) fn optional<T>(
        &mut self,
        item: Option<T>,
        words: impl FnOnce(&mut Self, T) -> Vec<Word>,
    ) -> Vec<Word> {
        let words = item.map(|item| words(self, item));
        vec![words.map_or(NULL, |words| Word::Block(self.record(&[words])))]
    }

    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut words: impl FnMut(&mut Self, T) -> Vec<Word>,
    ) -> Vec<Word> {
        let items: Vec<_> = items.into_iter().map(|item| words(self, item)).collect();
        vec![Word::Block(self.record(&items)), Word::Number(items.len())]
    }

    /// A `&Module`.
    pub(super) fn module(&mut self, module: &Module, cpus: &[Cpu]) -> Vec<Word> {
        self.define_symbols(module);
        let fields = [
            self.text(MARKER),
            self.text(&module.name),
            self.list(cpus, Self::level),
            self.list(&module.sites, Self::site),
            entry(module.initializer.as_ref()),
        ];
        vec![Word::Block(self.record(&fields))]
    }

    fn define_symbols(&mut self, module: &Module) {
        for (symbol, positions) in &module.site_maps {
            let block = self.record(&[positions.iter().copied().map(Word::Number).collect()]);
            self.symbols.push((symbol.clone(), block));
        }
        for (number, variable) in module.variables.iter().enumerate() {
            let slots = variable.slots;
            let block = self.add(Block::Variable { number, slots });
            (self.symbols).extend(variable.symbols.iter().map(|it| (it.clone(), block)));
        }
    }

    pub(super) fn code(&mut self, overload: &Overload) -> Vec<Word> {
        let contiguous = self.list(&overload.contiguous, |_, name| entry(Some(name)));
        [contiguous, entry(overload.strided.as_ref())].concat()
    }

    fn level(&mut self, cpu: &Cpu) -> Vec<Word> {
        let features = self.list(&cpu.features, |image, name| image.text(name));
        [self.text(&cpu.name), features].concat()
    }

    fn site(&mut self, site: &Site) -> Vec<Word> {
        let exception = self.optional(site.exception.clone(), Self::exception);
        let text = self.list(&site.text, |image, piece| match piece {
            Piece::Text(text) => [number(0), image.text(text)].concat(),
            Piece::Number(scalar) => [number(1), dtype(scalar.dtype)].concat(),
            Piece::Formatted(of) => {
                [number(2), kind(*of), entry(Some(&"pycc_format".into()))].concat()
            }
            Piece::Str => [number(3), number(0), number(0)].concat(),
            Piece::Quoted => [number(4), number(0), number(0)].concat(),
            Piece::Arguments(_) => [number(5), number(0), number(0)].concat(),
        });
        [exception, text, self.list(&site.frames, Self::frame)].concat()
    }

    fn exception(&mut self, class: ErrorClass) -> Vec<Word> {
        let fields = [
            self.text(class.module()),
            self.text(class.name()),
            number(status(class.nearest_builtin())),
            number(class.number() as usize),
            self.list(class.bases(), Self::exception),
        ];
        fields.concat()
    }

    fn frame(&mut self, frame: &Frame) -> Vec<Word> {
        let line = number(frame.line as usize);
        [self.text(&frame.file), self.text(&frame.function), line].concat()
    }
}

pub fn number(value: usize) -> Vec<Word> {
    vec![Word::Number(value)]
}

fn kind(dtype: Dtype) -> Vec<Word> {
    number(match dtype.kind() {
        Kind::Bool => 0,
        Kind::Unsigned => 1,
        Kind::Signed => 2,
        Kind::Float => 3,
        Kind::Complex => 4,
    })
}

pub fn dtype(dtype: Dtype) -> Vec<Word> {
    [kind(dtype), number(dtype.size())].concat()
}

pub fn array_type(array: ArrayType) -> Vec<Word> {
    let layout = match array.layout {
        Layout::C => 0,
        Layout::Fortran => 1,
        Layout::Rows | Layout::Strided => 2,
    };
    [dtype(array.dtype), number(array.rank), number(layout)].concat()
}

fn entry(name: Option<&String>) -> Vec<Word> {
    vec![name.cloned().map_or(NULL, Word::Function)]
}
