//! Types that meet where paths do and cannot be joined. That is an error only if the value is used.

use std::fmt;
use std::rc::Rc;

use super::form::Form;
use super::heap::Sort;
use super::value::{Binding, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::diagnostics::{Diagnostic, Span};
use crate::types::Scalar;

/// The two forms, and where each was made.
#[derive(PartialEq, Eq, Hash)]
pub struct Conflict {
    sides: [(Form, Span); 2],
    in_loop: bool,
}

/// For a conflict that has no two places in the user's source.
impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [(first, _), (second, _)] = &self.sides;
        write!(
            f,
            "the type of this would depend on run-time values: `{first}` or `{second}`"
        )
    }
}

fn noun(form: &Form) -> Option<&'static str> {
    Some(
        match form
            .variants()
            .iter()
            .find(|variant| !matches!(variant, Form::Static(_)))?
        {
            Form::Array(_) => "an array",
            Form::Compound(Tag::Tuple, _) => "a tuple",
            list if list.object().is_some_and(|it| it.sort == Sort::List) => "a list",
            number => match number.scalar()? {
                Scalar::INT => "an int",
                Scalar::FLOAT => "a float",
                _ => "a number",
            },
        },
    )
}

impl Conflict {
    pub fn forms(&self) -> impl Iterator<Item = &Form> {
        self.sides.iter().map(|(form, _)| form)
    }

    pub fn in_field(mut sides: [(Form, Span); 2]) -> Rc<Self> {
        sides.sort_by_key(|(_, span)| span.start);
        let in_loop = false;
        Rc::new(Self { sides, in_loop })
    }

    /// For a field of an object. The prelude starts the names of its own with a dot.
    pub fn in_object(&self, field: &str, used: Span) -> Diagnostic {
        let [(first, first_span), (second, second_span)] = &self.sides;
        let subject = match field.strip_prefix('.') {
            Some(part) => format!("the {part}s of this container"),
            None => format!("the values of `{field}`"),
        };
        let error = Diagnostic::error(format!(
            "{subject} have two types: `{first}` and `{second}`"
        ));
        let error = match first_span == second_span {
            true => error.at(*first_span),
            false => (error.label(*second_span, second.to_string()))
                .label(*first_span, first.to_string()),
        };
        let is_elsewhere = |(_, span): &(Form, Span)| span.file != used.file;
        match self.sides.iter().all(is_elsewhere) {
            true => error.label(used, "used here"),
            false => error,
        }
        .help(match field {
            ".value" => {
                "give them one type; values may differ only where a display has constant keys, as \
                 in `{\"x\": x, \"steps\": 0}`"
            }
            _ if !field.starts_with('.') => "give it one type, or None until it has a value",
            _ => "give them one type, or keep things of different types in a tuple",
        })
    }

    fn explain(&self, subject: &str) -> Diagnostic {
        let [(first, first_span), (second, second_span)] = &self.sides;
        let (old, new) = match (noun(first), noun(second)) {
            (Some(old), Some(new)) if old != new => (old.to_owned(), new.to_owned()),
            _ => (format!("`{first}`"), format!("`{second}`")),
        };
        let elsewhere = if self.in_loop {
            "before the loop"
        } else {
            "on another path"
        };
        let help = match (first, second) {
            (Form::Compound(a, x), Form::Compound(b, y)) if a == b && x.len() != y.len() => {
                "its length must be known at build time; use an array".to_owned()
            }
            (_, Form::Array(array)) if self.in_loop => {
                format!(
                    "start from an array like it, such as `np.zeros(shape, np.{})`",
                    array.dtype.name()
                )
            }
            _ if self.in_loop => "start from a value of the type that the loop gives it".to_owned(),
            _ => "give it one type on every path".to_owned(),
        };
        Diagnostic::error(format!("{subject} is {new} here, but {old} {elsewhere}"))
            .label(*second_span, second.to_string())
            .label(*first_span, first.to_string())
            .help(help)
    }
}

/// Where two values meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meeting {
    Paths,
    /// After an operation on a [seed](super::seeds), and on its array.
    Cases,
    Loop,
}

impl Specializer<'_> {
    /// Widens `form`, which `first` has, to hold `next` too.
    pub(super) fn widen(
        &self,
        form: &Form,
        first: &Binding,
        next: &Binding,
        meeting: Meeting,
    ) -> Form {
        let (other, in_loop) = (self.form(&next.value), meeting == Meeting::Loop);
        let joined = match (self.joined(form, &other), meeting) {
            (None, Meeting::Cases) => form.join_keeping(&other, true),
            (joined @ (None | Some(Form::Conflict(_))), Meeting::Loop) => {
                form.sprouted(&other).or(joined)
            }
            (joined, _) => joined,
        };
        joined.unwrap_or_else(|| {
            let mut sides = [(form.clone(), first.span), (other, next.span)];
            if !in_loop {
                sides.sort_by_key(|(_, span)| span.start);
            }
            Form::Conflict(Rc::new(Conflict { sides, in_loop }))
        })
    }

    /// Refuses a value that paths could not agree on. `subject` names it in the message.
    pub(super) fn usable(&self, value: Value, subject: &str) -> Eval {
        match &value {
            Value::Poison => Err(Stop::Reported),
            Value::Conflict(conflict)
                if self.in_prelude() || conflict.sides[0].1 == conflict.sides[1].1 =>
            {
                let help = "give it one type in every case, as `np.full(shape, number)` or `np.atleast_2d` can";
                let mut error = self.fault(conflict.to_string());
                let has_array = conflict.forms().any(|it| matches!(it, Form::Array(_)));
                error.help = has_array.then(|| help.to_owned());
                self.stop(error)
            }
            Value::Conflict(conflict) => self.stop(conflict.explain(subject)),
            _ => Ok(value),
        }
    }
}
