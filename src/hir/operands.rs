//! What each kind of expression is made of.

use super::{Expr, ExprKind, Local};

impl Expr {
    /// The locals that assigning to this expression binds.
    pub fn locals(&self) -> Vec<Local> {
        match &self.kind {
            ExprKind::Local(local) => vec![*local],
            ExprKind::Starred(inner) => inner.locals(),
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                items.iter().flat_map(Self::locals).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The locals that the function, class or comprehension which it defines can read.
    pub(super) fn captures(&self) -> impl Iterator<Item = Local> {
        let captures = match &self.kind {
            ExprKind::Function(code, _) | ExprKind::Comprehension(_, code, _) => &code.captures[..],
            ExprKind::Class(class, _) => &class.body.captures,
            _ => &[],
        };
        captures.iter().map(|capture| capture.outer)
    }

    /// Shows the expressions that it may evaluate. The target of `:=` is not one.
    pub(super) fn for_each_operand(&self, show: &mut dyn FnMut(&Self)) {
        use ExprKind as E;
        match &self.kind {
            E::Constant(_)
            | E::Local(_)
            | E::Global(_)
            | E::Prelude(..)
            | E::Module(_)
            | E::Unsupported(..) => {}
            E::Starred(inner)
            | E::Str(inner)
            | E::Ascii(inner)
            | E::Repr(inner)
            | E::Attribute(inner, _)
            | E::Unary(_, inner)
            | E::Yield(inner)
            | E::Not(inner)
            | E::Comprehension(_, _, inner) => show(inner),
            E::Tuple(items)
            | E::List(items)
            | E::Text(items)
            | E::Function(_, items)
            | E::Class(_, items) => items.iter().for_each(show),
            E::Formatted(pair)
            | E::Subscript(pair)
            | E::Binary(_, pair)
            | E::And(pair)
            | E::Or(pair) => pair.iter().for_each(show),
            E::Slice(parts) | E::Conditional(parts) => parts.iter().for_each(show),
            E::Named(parts) => show(&parts[1]),
            E::Call(callee, args, keywords) => {
                let values = keywords.iter().map(|(_, value)| value);
                [&**callee]
                    .into_iter()
                    .chain(args)
                    .chain(values)
                    .for_each(show);
            }
            E::Compare(first, rest) => {
                show(first);
                rest.iter().for_each(|(_, next)| show(next));
            }
        }
    }
}
