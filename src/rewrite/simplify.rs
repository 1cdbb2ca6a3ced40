//! Folds what the builder can and removes dead code, in turns, while the function shrinks.

use super::{Context, Rewrite, dead_code};
use crate::ir::{Copier, Function};

const MOST_ROUNDS: usize = 8;

pub struct Simplify;

impl Rewrite for Simplify {
    const NAME: &'static str = "simplify";
    const NEEDED_BECAUSE: Option<&'static str> =
        Some("the other passes rely on the order that it gives to instructions");
    type Match = ();

    fn find(_: &Function, _: &Context) -> Option<()> {
        Some(())
    }

    /// The registry calls `simplify` after every rewrite, and so after this one.
    fn apply(_: &mut Function, (): (), _: &Context) {}
}

/// Leaves the function numbered in the order of its text.
pub fn simplify(f: &mut Function) {
    dead_code::remove(f);
    for _ in 0..MOST_ROUNDS {
        let before = f.all_insts().len();
        *f = Copier::run(f, ());
        dead_code::remove(f);
        if f.all_insts().len() >= before {
            break;
        }
    }
}
