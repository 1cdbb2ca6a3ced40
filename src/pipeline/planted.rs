//! Wrong rewrites, for the tests of what should catch them. Only a debug build has this module.
//!
//! `PYCC_PLANT=NAME` adds one to the passes.

use std::env;

use super::passes::Step;
use crate::ir::{Binary, Function, Op};
use crate::rewrite::{Context, Pass, Rewrite};

macro_rules! wrong {
    ($name:literal, $apply:expr) => {{
        struct Wrong;
        impl Rewrite for Wrong {
            const NAME: &'static str = $name;
            type Match = ();

            fn find(_: &Function, _: &Context) -> Option<()> {
                Some(())
            }

            fn apply(f: &mut Function, (): (), _: &Context) {
                $apply(f);
            }
        }
        Pass::of::<Wrong>()
    }};
}

/// Each with the pass that it follows.
const PLANTED: &[(Pass, &str)] = &[
    (wrong!("add-for-subtract", add_for_subtract), "fuse"),
    (wrong!("clamp-indices", clamp_indices), "remove-checks"),
    (wrong!("never-release", never_release), "count-references"),
    (wrong!("never-retain", never_retain), "count-references"),
];

pub fn added_to(steps: Vec<Step>) -> Vec<Step> {
    let name = env::var("PYCC_PLANT").unwrap_or_default();
    let chosen = PLANTED.iter().find(|(pass, _)| pass.name == name);
    let with_planted = |step: Step| {
        let planted = chosen.filter(|(_, after)| *after == step.0.name);
        [Some(step), planted.map(|(pass, _)| (pass, step.1))]
    };
    steps.into_iter().flat_map(with_planted).flatten().collect()
}

fn add_for_subtract(f: &mut Function) {
    for inst in f.all_insts() {
        if f[inst].op == Op::Binary(Binary::Sub) && !f.dtype(f[inst].args[0]).is_integer() {
            f[inst].op = Op::Binary(Binary::Add);
        }
    }
}

fn clamp_indices(f: &mut Function) {
    for inst in f.all_insts() {
        if f[inst].op == Op::Index {
            f[inst].op = Op::Binary(Binary::Min);
        }
    }
}

fn never_release(f: &mut Function) {
    remove(f, &Op::Release);
}

fn never_retain(f: &mut Function) {
    remove(f, &Op::Retain);
}

fn remove(f: &mut Function, op: &Op) {
    for region in f.all_regions() {
        let kept = f[region].insts.iter().filter(|&&inst| f[inst].op != *op);
        f[region].insts = kept.copied().collect();
    }
}
