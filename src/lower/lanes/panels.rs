//! Copies the rows that lanes read again and again into a *panel*, in which lanes are neighbours.
//!
//! ```text
//! for i:                              for strip:
//!                                         for d: for lane: panel[d, lane] = a[i + lane, d]
//!     for c: for d: ... a[i, d]           for c: for d: for lane: ... panel[d, lane]
//! ```

use indexmap::IndexSet;

use super::lockstep::{Lanes, Lockstep};
use super::survey::Survey;
use crate::ir::{Binary, Def, Inst, Op, Schedule, Step, Structured, Value, Values};
use crate::lower::spans::Test;
use crate::lower::work::most_trips;
use crate::types::{Comparison, Dtype};

/// A panel is on the stack, and should stay in the first cache.
const LONGEST_ROW: i64 = 128;

#[derive(Clone, Copy)]
pub struct Panel {
    buffer: Value,
    /// The source's counter along the row, and what it starts from in the strip.
    counter: Value,
    start: Value,
}

impl Survey<'_> {
    /// The inner loops on whose counters some values that have spans depend.
    pub fn inner_counters(&self, values: &[Value]) -> IndexSet<Inst> {
        let own = values
            .iter()
            .filter(|&&it| !self.f.precedes(it, self.looped));
        own.flat_map(|&it| match self.f[it].def {
            Def::Param(own) => IndexSet::from_iter((own != self.looped).then_some(own)),
            Def::Result(inst) => self.inner_counters(&self.f[inst].args),
            Def::Constant(_) | Def::Argument => IndexSet::new(),
        })
        .collect()
    }

    /// The loop that goes along the row, if a load is to be from a panel.
    pub fn panel_loop(&self, load: Inst) -> Option<Inst> {
        let f = self.f;
        (self.tests.contains(&Test::InBounds(load)) && !self.is_dense(load)).then_some(())?;
        let [along] = Vec::from_iter(self.inner_counters(&f[load].args))[..] else {
            return None;
        };
        let is_fixed = (f[along].args[..2].iter()).all(|&it| f.precedes(it, self.looped));
        let repeats = |&it: &Inst| {
            it != along
                && matches!(f[it].op, Op::For(_))
                && most_trips(f, it) > 2
                && self.inside(it).contains(&load)
        };
        (is_fixed && self.inside(self.looped).iter().any(repeats)).then_some(along)
    }
}

impl Lockstep<'_> {
    /// Fills the panels for the loads in a loop.
    pub fn fill_panels(&mut self, looped: Inst) -> Step<()> {
        for load in self.survey.inside(looped) {
            if let Some(along) = self.survey.panel_loop(load)
                && !self.panels.contains_key(&load)
            {
                self.fill_panel(load, along)?;
            }
        }
        Ok(())
    }

    fn fill_panel(&mut self, load: Inst, along: Inst) -> Step<()> {
        let f = self.survey.f;
        self.close(None)?;
        let bounds = self.all(&f[along].args[..2]);
        let length = self.b.binary(Binary::Sub, bounds[1], bounds[0]);
        let length = self.b.cast(length, Dtype::U64);
        let is_long = (self.b).compare_with(Comparison::Gt, length, LONGEST_ROW.into());
        self.fail_if(is_long)?;
        let types = f.types(&f[load].results);
        let panel = Panel {
            buffer: self.stack(f.dtype(f[load].results[0]), &[LONGEST_ROW]),
            counter: f[f[along].regions[0]].params[0],
            start: bounds[0],
        };
        self.count(Schedule::Ordered, &bounds, &[], |this, _, counter| {
            this.values.insert(panel.counter, Lanes::Same(counter[0]));
            let (index, args) = (this.place_in(panel), this.all(&f[load].args));
            let element = this.b.emit(Op::Load, &args, &types, None);
            this.b.store(panel.buffer, &index, &element, None);
            this.close(None).map(|_| Values::new())
        });
        self.panels.insert(load, panel);
        Ok(())
    }

    pub fn load_from(&mut self, panel: Panel) -> Values {
        let index = self.place_in(panel);
        self.b.load(panel.buffer, &index)
    }

    fn place_in(&mut self, panel: Panel) -> [Value; 2] {
        let (lane, counter) = (self.lane(), self.all(&[panel.counter])[0]);
        [self.b.exact(Binary::Sub, counter, panel.start), lane]
    }
}
