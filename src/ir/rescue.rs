//! How a region can fail, and building a `Try` only where it can.
//!
//! ```text
//! v3: i8 = try ZeroDivisionError {
//!     check v2 else ZeroDivisionError
//!     v4: i8 = floordiv v0, v1
//!     yield v4
//! } {
//!     exit @1 -1
//! }
//! ```

use super::{Builder, End, Function, FunctionId, Inst, Op, Region, Site, Step, Value};
use crate::types::{ErrorClass, Exception, Thrown};

/// A way to fail.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    Raise(Thrown),
    Call(FunctionId),
}

impl Function {
    /// The class that a `Try` catches.
    pub fn caught_by(&self, attempt: Inst) -> &ErrorClass {
        let class = (self[attempt].site.as_ref()).and_then(|site| site.exception.as_ref());
        class.expect("a `Try` has a class")
    }

    /// Whether a `Try` does more with the exception than to note that there was one.
    pub fn records(&self, attempt: Inst) -> bool {
        let rescue = &self[self[attempt].regions[1]];
        rescue.insts.iter().any(|&inst| self[inst].op == Op::Catch)
    }

    /// What may end a region with an exception of a class, from the instruction `since` on. That
    /// includes Ctrl-C wherever a later pass may look for it.
    pub fn causes(&self, region: Region, class: &ErrorClass, since: Option<Inst>) -> Vec<Cause> {
        let mut causes = Vec::new();
        for &inst in &self[region].insts {
            let data = &self[inst];
            for (position, &nested) in data.regions.iter().enumerate() {
                let is_caught = |cause: &Cause| match (&data.op, position, cause) {
                    (Op::Try, 0, Cause::Raise(raised)) => raised.class.is_a(self.caught_by(inst)),
                    (Op::Try, 0, Cause::Call(_)) => class.is_a(self.caught_by(inst)),
                    _ => false,
                };
                let inner = self.causes(nested, class, since).into_iter();
                causes.extend(inner.filter(|cause| !is_caught(cause)));
            }
            if Some(inst) >= since {
                causes.extend(self.own_causes(inst));
            }
        }
        if let End::Raise(site, _) = &self[region].end {
            causes.extend(site.thrown().map(Cause::Raise));
        }
        causes.retain(|cause| !matches!(cause, Cause::Raise(raised) if !raised.class.is_a(class)));
        causes
    }

    fn own_causes(&self, inst: Inst) -> Vec<Cause> {
        let data = &self[inst];
        let mut raised = match &data.op {
            Op::Call(callee) => return vec![Cause::Call(*callee)],
            Op::Resume(raised) => raised.to_vec(),
            Op::Print => {
                let own = data.site.as_ref().and_then(Site::thrown);
                vec![own.unwrap_or(Exception::OSError.into())]
            }
            Op::Try | Op::Catch => Vec::new(),
            op if op.may_fail() => Vec::from_iter(data.site.iter().flat_map(Site::thrown)),
            _ => Vec::new(),
        };
        if data.op.repeats() || data.op.is_bulk() {
            raised.push(Exception::KeyboardInterrupt.into());
        }
        raised.into_iter().map(Cause::Raise).collect()
    }
}

/// The closed first region of a `Try`.
pub struct Attempt {
    pub region: Region,
    /// The conditions that hold at its end, and so after the `Try`.
    learnt: Vec<(Value, bool)>,
}

impl Builder {
    pub fn close_attempt(&mut self) -> Attempt {
        let learnt = self.assumptions();
        let region = self.close();
        Attempt { region, learnt }
    }

    /// Does without the `Try`: the code follows what came before it.
    pub fn dissolve(&mut self, attempt: Attempt, goes_on: bool) {
        self.splice(attempt.region);
        if !goes_on {
            self.take_end(attempt.region);
        }
        self.go_on_from(attempt);
    }

    pub fn finish_try(
        &mut self,
        (inst, site): (Inst, Site),
        (attempt, values): (Attempt, Step),
        rescue: Region,
    ) -> Step {
        let regions = [attempt.region, rescue];
        self.f[inst].site = Some(site);
        let Ok(values) = values else {
            self.place(inst, Op::Try, &[], &regions, &[]);
            return Err(self.end(End::Unreachable));
        };
        self.f[attempt.region].end = End::Yield(values);
        let results = self.merge(inst, Op::Try, &[], &regions, &regions[..1]);
        self.go_on_from(attempt);
        Ok(results)
    }

    fn go_on_from(&mut self, attempt: Attempt) {
        for (condition, truth) in attempt.learnt {
            self.assume(condition, truth);
        }
    }
}
