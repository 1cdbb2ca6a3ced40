//! Keeps a matrix in Fortran order if the function makes it, and then works on its columns.
//!
//! ```text
//! q = map n, m {..}                     t = alloc m, n; q = t.T; assign q {..}
//! for k, for j                 becomes  for k, for j
//!     reduce n {(i) load q, i, j}           reduce n {(i) load t, j, i}
//! return q                              return map n, m {(i, j) load t, j, i}
//! ```
//!
//! Nothing may be able to tell: the matrix is only indexed, assigned to, and returned at the end.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Goal, Rewrite};
use crate::ir::{
    Axis, Binary, Copier, Edit, Function, Inst, Op, Region, Step, Structured, Value, Values, Walk,
};

/// Under so many loops an element is used often enough to pay for two transpositions.
const DEEP: usize = 3;

/// A matrix that is known to have no more rows stays in the cache either way.
const FEW_ROWS: i128 = 16;

pub struct KeepColumns;

pub struct Matrices(Vec<Value>);

impl Rewrite for KeepColumns {
    const NAME: &'static str = "keep-columns";
    type Match = Matrices;

    fn find(f: &Function, context: &Context) -> Option<Matrices> {
        let is_matrix = |inst: &&Inst| match (&f[**inst].op, &f[**inst].args[..]) {
            (Op::Map | Op::Alloc { .. }, &[rows, _]) => f[rows].range.high > FEW_ROWS,
            _ => false,
        };
        let made = f[f.body].insts.iter().filter(is_matrix);
        let mut matrices = Vec::from_iter(made.map(|&inst| f[inst].results[0]));
        let uses = (context.goal == Goal::Speed && !matrices.is_empty()).then(|| Uses::new(f))?;
        matrices.retain(|it| uses.down.contains(it) && !uses.bound.contains(it));
        (!matrices.is_empty()).then_some(Matrices(matrices))
    }

    fn apply(f: &mut Function, matrices: Matrices, _: &Context) {
        *f = Copier::run(f, matrices);
    }
}

struct Uses<'a> {
    f: &'a Function,
    loops: Vec<Inst>,
    /// The counter of the innermost loop that each value moves with.
    counters: FxHashMap<Value, Value>,
    /// Arrays that a deep array operation goes down a column of.
    down: FxHashSet<Value>,
    /// Those that something goes along a row of as often, or whose order of memory may show.
    bound: FxHashSet<Value>,
}

impl<'a> Uses<'a> {
    fn new(f: &'a Function) -> Self {
        let (loops, counters, down, bound) = Default::default();
        let mut uses = Self {
            f,
            loops,
            counters,
            down,
            bound,
        };
        uses.region(f.body);
        uses
    }

    fn region(&mut self, region: Region) {
        let f = self.f;
        for &inst in &f[region].insts {
            self.inst(inst);
            self.loops.extend(f[inst].op.repeats().then_some(inst));
            f[inst].regions.iter().for_each(|&it| self.region(it));
            self.loops.pop_if(|_| f[inst].op.repeats());
        }
        let passed = f[region].end.values();
        for &value in passed {
            let is_once = passed.iter().filter(|&&it| it == value).count() == 1;
            if region != f.body || !is_once || f.base(value) != value {
                self.bound.insert(f.base(value));
            }
        }
    }

    fn inst(&mut self, inst: Inst) {
        let (f, data) = (self.f, &self.f[inst]);
        for &region in data.regions.iter().filter(|_| data.op.repeats()) {
            let params = f[region].params.iter();
            self.counters.extend(params.map(|&it| (it, it)));
        }
        if let ([result], []) = (&data.results[..], &data.regions[..]) {
            let latest = data
                .args
                .iter()
                .filter_map(|it| self.counters.get(it))
                .max();
            self.counters
                .extend(latest.copied().map(|it| (*result, it)));
        }
        match (&data.op, &data.args[..]) {
            (Op::Load | Op::Store, &[array, row, column, ..]) if f.base(array) == array => {
                self.access(array, [row, column]);
            }
            (Op::View(_) | Op::Dim(_), _) => {}
            (Op::Assign, &[target]) => {
                let is_row = matches!(f.expression(target), Some((Op::View(walks), _)) if walks.last() != Some(&Walk::Fixed));
                let depth = self.depth() + f.array_type(target).rank;
                if depth >= DEEP && (is_row || f.base(target) == target) {
                    self.bound.insert(f.base(target));
                }
            }
            (_, args) => self.bound.extend(args.iter().map(|&it| f.base(it))),
        }
    }

    /// How many counters there are here.
    fn depth(&self) -> usize {
        let f = self.f;
        let counters = |&it: &Inst| match f[it].op.is_elementwise() {
            true => (f[f[it].regions[0]].params.iter())
                .filter(|&&it| f[it].range.high > 0)
                .count(),
            false => 1,
        };
        self.loops.iter().map(counters).sum()
    }

    fn access(&mut self, array: Value, index: [Value; 2]) {
        let (f, Some(&innermost)) = (self.f, self.loops.last().filter(|_| self.depth() >= DEEP))
        else {
            return;
        };
        let [row, column] = index.map(|it| self.counters.get(&it).copied());
        let moves = row.max(column).is_some_and(|it| !f.precedes(it, innermost));
        // The user's own loops may be vectorised along the rows all the same.
        let is_product = |it: Inst| f[it].op == Op::Binary(Binary::LooseAdd);
        if moves && row <= column {
            self.bound.insert(array);
        } else if moves
            && (f[innermost].op.is_elementwise() || f.inside(innermost).into_iter().any(is_product))
        {
            self.down.insert(array);
        }
    }
}

impl Edit<'_> for Matrices {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let (f, data) = (copier.source.f, &copier.source.f[inst]);
        let results = match (&data.op, data.results.first()) {
            (Op::View(walks), _) if copier.edit.0.contains(&f.base(data.args[0])) => {
                let args = copier.args(inst);
                let (shape, axes) = Axis::of_view(walks, &args);
                [copier.b.view(args[0], shape, &axes)][..].into()
            }
            (_, Some(matrix)) if copier.edit.0.contains(matrix) => copier.make_by_columns(inst),
            _ => copier.copy(inst)?,
        };
        if f[f.body].insts.last() == Some(&inst) {
            copier.restore_results();
        }
        Ok(results)
    }
}

impl Copier<'_, Matrices> {
    fn make_by_columns(&mut self, inst: Inst) -> Values {
        let (f, shape, site) = (self.source.f, self.args(inst), self.own_site(inst));
        let (dtype, zeroed) = (
            f.dtype(f[inst].results[0]),
            f[inst].op == Op::Alloc { zeroed: true },
        );
        let matrix = self.b.alloc_in_fortran_order(dtype, &shape, zeroed, &site);
        if f[inst].op == Op::Map {
            self.elementwise(inst, Op::Assign, &[matrix], &[]);
        }
        [matrix][..].into()
    }

    /// Copies those that are returned to C order.
    fn restore_results(&mut self) {
        let f = self.source.f;
        for &old in f[f.body].end.values() {
            let Some(site) = f
                .producer(old)
                .filter(|_| self.edit.0.contains(&old))
                .and_then(|it| it.site.as_ref())
            else {
                continue;
            };
            let matrix = self.value(old);
            let shape = self.b.shape(matrix);
            let copy = self.b.alloc(f.dtype(old), &shape, false, site);
            self.assign(copy, site, |this, index| Ok(this.b.load(matrix, index)));
            self.bind(&[old], &[copy]);
        }
    }
}
