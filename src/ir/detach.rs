//! Taking a unit out of its module.
//!
//! A unit names functions, variables and fields by their numbers in the module, and places by their offsets
//! in a file, so an edit anywhere changes it. A *detached* unit numbers each of those from zero, in
//! the order in which it meets them. It changes only when its own code does.

use std::collections::BTreeMap;
use std::hash::Hash;

use cranelift_entity::EntityRef;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{End, FunctionId, Global, Op, Site, Unit};
use crate::diagnostics::{FileId, Span};

type Numbering<T> = IndexSet<T, FxBuildHasher>;

/// What the numbers in a detached unit stand for.
#[derive(Default)]
pub struct Attachments {
    pub variables: Numbering<Global>,
    places: Numbering<Span>,
}

impl Unit {
    /// Locations change with any edit above them, so they stay only if they are needed.
    pub fn detach(&mut self, keeps_locations: bool) -> Attachments {
        let mut attachments = Attachments::default();
        let mut ids = Numbering::from_iter([self.entry]);
        let (mut functions, mut fields) = (BTreeMap::new(), Numbering::default());
        // A dead instruction may name a function that is gone, so the live calls go first.
        ids.extend(self.callees_first());
        for (position, id) in ids.clone().into_iter().enumerate() {
            let mut f = self.functions.remove(&id).expect("the unit reaches it");
            for inst in f.insts.values_mut() {
                match &mut inst.op {
                    Op::Call(callee) | Op::Twinned(_, callee) => renumber(callee, &mut ids),
                    Op::Global(variable) | Op::SetGlobal(variable) => {
                        renumber(variable, &mut attachments.variables);
                    }
                    Op::Get(field) | Op::Set(field) => renumber(&mut field.id, &mut fields),
                    _ => {}
                }
                inst.location.take_if(|_| !keeps_locations);
                inst.site.iter_mut().for_each(|it| attachments.detach(it));
            }
            for region in f.regions.values_mut() {
                if let End::Raise(site, _) = &mut region.end {
                    attachments.detach(site);
                }
            }
            functions.insert(FunctionId::new(position), f);
        }
        (self.entry, self.functions) = (FunctionId::new(0), functions);
        attachments
    }
}

fn renumber<T: EntityRef + Hash>(entity: &mut T, numbering: &mut Numbering<T>) {
    *entity = T::new(numbering.insert_full(*entity).0);
}

impl Attachments {
    fn detach(&mut self, site: &mut Site) {
        let mut frames = site.frames.to_vec();
        for frame in &mut frames {
            let (number, _) = self.places.insert_full(frame.span);
            frame.span = Span::new(FileId::new(0), number..number);
        }
        site.frames = frames.into();
    }

    /// The true span for one of the detached unit's.
    pub fn place(&self, detached: Span) -> Span {
        self.places[detached.range().start]
    }
}
