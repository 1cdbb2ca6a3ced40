//! Named tuples, and members of enums that are ints or strings too.
//!
//! Such an immutable instance is a *wrapper*: its `_plain_` method gives a built-in value. That is
//! what NumPy, `math` and an index get.

use super::value::{Class, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::hir::Name;
use crate::ir::{self, Structured};
use crate::types::Comparison;

/// By position, and by keyword.
type Arguments = (Vec<Value>, Vec<(Name, Value)>);

fn may_wrap(value: &Value) -> bool {
    match value {
        Value::Compound(Tag::Instance(..), _) => true,
        Value::Compound(Tag::Tuple | Tag::List(_) | Tag::Slice, _) | Value::Union(_) => {
            value.parts().any(may_wrap)
        }
        _ => false,
    }
}

impl Specializer<'_> {
    /// The same value without wrappers, at any depth.
    pub(super) fn plain(&mut self, value: &Value) -> Eval {
        match value {
            _ if !may_wrap(value) => Ok(value.clone()),
            Value::Union(_) => self.cases(std::slice::from_ref(value), &mut |this, it| {
                this.plain(&it[0])
            }),
            Value::Compound(Tag::Instance(..), _) => match self.special_method(value, "_plain_")? {
                Some(unwrap) => self.call(&unwrap, &[], &[]).and_then(|it| self.plain(&it)),
                None => Ok(value.clone()),
            },
            Value::Compound(tag, all) => {
                let items = all.iter().map(|item| self.plain(item));
                let items: Vec<_> = items.collect::<Eval<_>>()?;
                match tag {
                    Tag::List(_) if items[..] != **all => self.list(items),
                    _ => Ok(Value::compound(tag.clone(), items)),
                }
            }
            _ => unreachable!("nothing else holds a wrapper"),
        }
    }

    /// The arguments of a call without their wrappers, if they have any and the callee is numeric.
    pub(super) fn plain_arguments(
        &mut self,
        callee: &Value,
        args: &[Value],
        keywords: &[(Name, Value)],
    ) -> Eval<Option<Arguments>> {
        if !args
            .iter()
            .chain(keywords.iter().map(|it| &it.1))
            .any(may_wrap)
        {
            return Ok(None);
        }
        let is_numeric = match callee {
            Value::Compound(Tag::Function(function), _) => {
                self.modules[function.module].is_numeric()
            }
            Value::Static(Static::Intrinsic(_)) => {
                let module = self.frame().module;
                self.modules[module].is_numeric()
            }
            other => *other == Value::Static(Static::Class(Class::Range)),
        };
        if !is_numeric {
            return Ok(None);
        }
        let named = keywords
            .iter()
            .map(|(name, it)| Ok((name.clone(), self.plain(it)?)));
        let named = named.collect::<Eval<_>>()?;
        Ok(Some((
            args.iter().map(|it| self.plain(it)).collect::<Eval<_>>()?,
            named,
        )))
    }

    /// An attribute that a wrapper has from its built-in value.
    pub(super) fn wrapped_attribute(
        &mut self,
        instance: &Value,
        name: &Name,
    ) -> Eval<Option<Value>> {
        let Some(unwrap) = self.special_method(instance, "_plain_")? else {
            return Ok(None);
        };
        let found = self.attempt(&mut |this| {
            let plain = this.call(&unwrap, &[], &[])?;
            this.cases(&[plain], &mut |this, it| this.attribute(&it[0], name))
        });
        found.transpose()
    }

    /// `a is b` where one is an immutable instance, if that has a meaning. The members of an enum
    /// are told apart by their keys.
    pub(super) fn same_member(&mut self, a: &Value, b: &Value) -> Option<ir::Value> {
        if a.class_of_instance() != b.class_of_instance() {
            return Some(self.b().boolean(false));
        }
        let keys = [a.field("_key_")?, b.field("_key_")?].map(|key| key.leaves()[0]);
        Some(self.b().compare(Comparison::Eq, keys[0], keys[1]))
    }
}
