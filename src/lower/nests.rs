//! Turns `Map`, `Assign` and `Reduce` into nests of counted loops.

use rustc_hash::FxHashMap;

use super::coalesce::Access;
use crate::ir::{
    Aliases, Builder, Copier, Edit, Function, Inst, Op, Site, Step, Structured, Value, Values,
};
use crate::manifest::Device;
use crate::rewrite::{Context, Goal, Rewrite};
use crate::types::Layout;

pub struct MakeLoops;

impl Rewrite for MakeLoops {
    const NAME: &'static str = "make-loops";
    const NEEDED_BECAUSE: Option<&'static str> = Some("machine code is made only from loops");
    type Match = ();

    fn find(f: &Function, _: &Context) -> Option<()> {
        (f.all_insts()
            .iter()
            .any(|&inst| f[inst].op.is_elementwise()))
        .then_some(())
    }

    fn apply(f: &mut Function, (): (), context: &Context) {
        let edit = Nests {
            aliases: Aliases::new(f),
            goal: context.goal,
            is_on_gpu: context.options.device != Device::Cpu,
            has_threads: context.options.parallel,
            redirected: FxHashMap::default(),
        };
        *f = Copier::run(f, edit);
    }
}

pub struct Nests {
    pub aliases: Aliases,
    pub goal: Goal,
    pub is_on_gpu: bool,
    /// Whether a sum here is to be shared among threads. One in an element of an array is not.
    pub has_threads: bool,
    /// Loads that read their array under another shape.
    pub redirected: FxHashMap<Inst, Access>,
}

impl Edit<'_> for Nests {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        match copier.source.f[inst].op {
            Op::Map => Ok([copier.map(inst)][..].into()),
            Op::Assign => copier.assignment(inst),
            Op::Reduce => copier.pairwise_sum(inst),
            Op::Load if copier.edit.redirected.contains_key(&inst) => {
                Ok(copier.redirected_load(inst))
            }
            _ => copier.copy(inst),
        }
    }
}

impl Copier<'_, Nests> {
    pub fn element(&mut self, inst: Inst, index: &[Value]) -> Step {
        let outside = std::mem::take(&mut self.edit.has_threads);
        let element = self.region(self.source.f[inst].regions[0], index);
        self.edit.has_threads = outside;
        element
    }

    fn map(&mut self, inst: Inst) -> Value {
        let (f, shape, site) = (self.source.f, self.args(inst), self.own_site(inst));
        let array = self
            .b
            .alloc(f.dtype(f[inst].results[0]), &shape, false, &site);
        self.fill(inst, array, &shape);
        array
    }

    /// One loop serves both cases: it writes to the target, or to a buffer that is copied there.
    fn assignment(&mut self, inst: Inst) -> Step {
        let (target, site) = (self.args(inst)[0], self.own_site(inst));
        let (shape, conflict) = (self.b.shape(target), self.conflict(inst, target));
        let destination = self.if_else(conflict, |this, buffered| {
            let array = if buffered {
                this.b.alloc_like(target, &site)
            } else {
                target
            };
            Ok([array][..].into())
        })?[0];
        self.fill(inst, destination, &shape);
        self.if_else(conflict, |this, buffered| {
            if buffered {
                this.store_each(target, &shape, &mut |this, index| {
                    Ok(this.b.load(destination, index))
                });
            }
            Ok(Values::new())
        })
    }

    fn fill(&mut self, inst: Inst, mut array: Value, shape: &[Value]) {
        let mut shape = Values::from(shape);
        if self.b.f.array_type(array).layout == Layout::C
            && let Some(merged) = self.coalesce(inst, &shape)
        {
            (array, shape) = (self.b.reshaped(array, &merged), merged);
        }
        let element = &mut |this: &mut Self, index: &[Value]| this.element(inst, index);
        match self.crossed_axes(inst, array, &shape) {
            Some(crossed) => self.store_tiles(array, &shape, crossed, element),
            None => self.store_each(array, &shape, element),
        }
    }

    /// Visits the array in the order of its memory.
    fn store_each(&mut self, array: Value, shape: &[Value], element: Element<Self>) {
        let axes = self.b.slowest_first(array, shape);
        let mut index = vec![self.b.int(0); shape.len()];
        self.nest(shape, &axes, &mut index, &mut |this, index| {
            let element = element(this, index)?;
            this.b.store(array, index, &element, None);
            Ok(Values::new())
        })
        .ok();
    }
}

pub type Element<'a, T> = &'a mut dyn FnMut(&mut T, &[Value]) -> Step;

impl Builder {
    /// The long axes of an array, in the order of its memory.
    pub(super) fn slowest_first(&self, array: Value, shape: &[Value]) -> Vec<usize> {
        let mut axes = self.long_axes(shape);
        if self.f.array_type(array).layout == Layout::Fortran {
            axes.reverse();
        }
        axes
    }

    /// In Fortran order if the model is, so that what is known of their strides agrees.
    fn alloc_like(&mut self, model: Value, site: &Site) -> Value {
        let (shape, ty) = (self.shape(model), self.f.array_type(model));
        match ty.layout {
            Layout::Fortran => self.alloc_in_fortran_order(ty.dtype, &shape, false, site),
            _ => self.alloc(ty.dtype, &shape, false, site),
        }
    }
}
