//! A source is compiled as it is when imported, so `if __name__ == "__main__":` does not run.

use super::Rewrite;
use crate::hir::{Constant, Expr, ExprKind, Module, Relation, StmtKind, TopLevel};
use crate::types::Comparison;

pub struct DropMainGuard;

impl Rewrite<Module, ()> for DropMainGuard {
    const NAME: &'static str = "drop-main-guard";
    type Match = ();

    fn find(module: &Module, (): &()) -> Option<()> {
        module.statements.iter().any(is_guard).then_some(())
    }

    fn apply(module: &mut Module, (): (), (): &()) {
        module.statements.retain(|statement| !is_guard(statement));
    }
}

fn is_guard(statement: &TopLevel) -> bool {
    let first = statement.code.body.first().map(|first| &first.kind);
    matches!(first, Some(StmtKind::If(test, _, otherwise)) if otherwise.is_empty() && asks_for_main(test))
}

fn asks_for_main(test: &Expr) -> bool {
    let ExprKind::Compare(left, rest) = &test.kind else {
        return false;
    };
    let [(Relation::Order(Comparison::Eq), right)] = rest.as_slice() else {
        return false;
    };
    match (&left.kind, &right.kind) {
        (ExprKind::Global(name), ExprKind::Constant(Constant::Str(text)))
        | (ExprKind::Constant(Constant::Str(text)), ExprKind::Global(name)) => {
            &**name == "__name__" && &**text == "__main__"
        }
        _ => false,
    }
}
