//! The passes over the IR, and the code that goes through them.

use crate::diagnostics::Span;
use crate::ir::{self, Attachments, Phase, Unit};
use crate::lower;
use crate::manifest::{Device, Options};
use crate::rewrite::{self, Context, Goal, Pass, Stage};

/// What the IR comes from before any pass.
pub const FRONT_END: &str = "specialize";

const STAGES: &[Stage] = &[rewrite::ARRAYS, lower::LOOPS, lower::OWNERSHIP];

/// LLVM's loop passes take time with the square of a function's loops. A unit in which one has more
/// than this, once arrays are fused, is compiled for size.
const MOST_TUNED_LOOPS: usize = 400;

/// A pass, and the phase that the IR is in after it.
pub type Step = (&'static Pass, Phase);

/// In the order in which they run. A pass may come more than once.
pub fn steps() -> impl Iterator<Item = Step> {
    (STAGES.iter()).flat_map(|stage| stage.passes.iter().map(|pass| (pass, stage.phase)))
}

/// A unit on its way through the passes.
#[derive(Hash)]
pub struct Body {
    /// The symbol of the export, then a dot and what tells its bodies apart.
    pub name: String,
    /// Where the exported function is.
    pub defined: Option<Span>,
    context: Context,
    phase: Phase,
}

impl Body {
    pub fn new(
        name: String,
        defined: Option<Span>,
        unit: &Unit,
        options: Options,
        goal: Goal,
    ) -> Self {
        ir::assert_valid(unit, Phase::Array, FRONT_END);
        let context = Context::new(unit.clone(), options, goal);
        Self {
            name,
            defined,
            context,
            phase: Phase::Array,
        }
    }

    /// Leaves nothing in it that depends on the rest of the module.
    pub fn detach(&mut self, is_explained: bool) -> Attachments {
        let unit = &mut self.context.unit;
        // What the front end leaves unused depends on what it has evaluated before.
        unit.functions.values_mut().for_each(rewrite::simplify);
        let attachments = unit.detach(self.context.options.debug || is_explained);
        (self.context.current, self.defined) = (unit.entry, None);
        attachments
    }

    /// The export that it is for, or `<module>`.
    pub fn owner(&self) -> &str {
        let symbol = self.defined.and(self.name.split('.').next());
        symbol.unwrap_or("<module>")
    }

    pub fn unit(&self) -> &Unit {
        &self.context.unit
    }

    pub fn is_debug(&self) -> bool {
        self.context.options.debug
    }

    pub fn device(&self) -> Device {
        self.context.options.device
    }

    pub fn goal(&self) -> Goal {
        self.context.goal
    }

    /// Says whether the pass found anything to do.
    pub fn apply(&mut self, (pass, phase): Step) -> bool {
        let previous = std::mem::replace(&mut self.phase, phase);
        if previous == Phase::Array && phase != previous && self.has_too_many_loops() {
            self.context.goal = Goal::Size;
        }
        (self.device() == Device::Cpu || lower::DEVICE_PASSES.contains(&pass.name))
            && self.context.run(pass, phase)
    }

    fn has_too_many_loops(&self) -> bool {
        let has_many = |f: &ir::Function| {
            let loops = f.all_insts().into_iter().filter(|&it| f[it].op.repeats());
            loops.count() > MOST_TUNED_LOOPS
        };
        self.device() == Device::Cpu && self.unit().functions.values().any(has_many)
    }

    pub fn lower(&mut self, steps: &[Step]) {
        for &step in steps {
            self.apply(step);
        }
    }
}
