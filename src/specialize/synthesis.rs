//! Classes and functions that no source defines, and the other intrinsics with which the prelude
//! makes named tuples, dataclasses and enums.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::classes::Defined;
use super::value::{Callee, Mark, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::diagnostics::Span;
use crate::hir::{self, Capture, Expr, ExprKind, Name, Param, ParamKind, Stmt, StmtKind};

/// A parameter's name, whether it is keyword-only, and whether it has a default.
type Parameter = (Name, bool, bool);

/// Each is made once, so that it is the same in every round.
#[derive(Default)]
pub struct Synthetic {
    classes: FxHashMap<(Span, Name, Vec<Name>), Rc<hir::Class>>,
    functions: FxHashMap<(Span, Name, Vec<Parameter>), Rc<hir::Function>>,
}

/// `lambda a, b: run((a, b))`, where `run` is captured.
fn forwarder(name: Name, span: Span, parameters: &[Parameter]) -> hir::Function {
    let mut function = hir::Function::empty(name, span);
    let expr = |kind| Expr { kind, span };
    for (name, is_keyword, has_default) in parameters.iter().cloned() {
        let kind = if is_keyword {
            ParamKind::Keyword
        } else {
            ParamKind::Either
        };
        let local = function.locals.push(name);
        function.params.push(Param {
            local,
            kind,
            has_default,
        });
    }
    let all = function
        .params
        .iter()
        .map(|it| expr(ExprKind::Local(it.local)));
    let all = expr(ExprKind::Tuple(all.collect()));
    let run = function.locals.push(".run".into());
    function.captures.push(Capture {
        outer: run,
        inner: run,
    });
    let call = ExprKind::Call(Box::new(expr(ExprKind::Local(run))), vec![all], Vec::new());
    function.body.push(Stmt {
        kind: StmtKind::Return(expr(call)),
        span,
        binds: Vec::new(),
        dead: Vec::new(),
    });
    function
}

/// `ClassVar`, for `"typing.ClassVar[int]"`.
fn outermost_name(annotation: &str) -> &str {
    let head = annotation.split('[').next().unwrap_or_default();
    (head.rsplit('.').next().unwrap_or_default()).trim_matches(['"', '\'', ' '])
}

impl Specializer<'_> {
    /// `prelude/intrinsics.pyi` says what each does.
    pub(super) fn class_intrinsic(&mut self, name: &str, args: &[Value]) -> Eval {
        use Static::{Defined, Str};
        Ok(match (name, args) {
            ("annotations_of", [Value::Static(Defined(class))]) => {
                Value::tuple(class.annotations.iter().map(|(name, span)| {
                    Value::texts([
                        name.clone(),
                        outermost_name(self.sources.snippet(*span)).into(),
                    ])
                }))
            }
            (
                "class_item",
                [
                    Value::Static(Defined(class)),
                    Value::Static(Str(name)),
                    default @ ..,
                ],
            ) if let Some(found) = self.inherited(class, 0, name).or(default.first().cloned()) => {
                found
            }
            ("forget_attribute", [Value::Static(Defined(class)), Value::Static(Str(name))]) => {
                (self.classes.get_mut(class)).map(|it| it.attributes.shift_remove(name));
                Value::NONE
            }
            ("fields_of", [Value::Object(object, _)]) => Value::texts(self.heap.names(object.ty)),
            ("words_of", [Value::Static(Str(text))]) => {
                Value::texts(text.replace(',', " ").split_whitespace().map(Name::from))
            }
            (
                "new_class",
                [
                    Value::Static(Str(name)),
                    Value::Static(Defined(base)),
                    parts,
                ],
            ) => self.new_class(name, base, self.names_operand(parts)?)?,
            (
                "shared_class",
                [
                    Value::Static(Str(name)),
                    Value::Static(Defined(base)),
                    parts,
                ],
            ) => {
                let parts = self.names_operand(parts)?;
                let class = self.synthetic_class(base.body.span, name.clone(), parts);
                self.register_class(
                    &class,
                    std::slice::from_ref(base),
                    self.classes[base].module,
                )?;
                Value::Static(Defined(class))
            }
            (
                "new_function",
                [
                    owner,
                    Value::Static(Str(name)),
                    parameters,
                    run,
                    initializes @ ..,
                ],
            ) => {
                let initializes =
                    self.names_operand(initializes.first().unwrap_or(&Value::NONE))?;
                self.new_function(owner, name, parameters, run, initializes)?
            }
            ("annotated_types", [Value::Static(Defined(class))]) => self.annotated_types(class),
            ("declare_fields", [Value::Object(object, _), types]) => {
                self.declare_fields(object.ty, types);
                Value::NONE
            }
            ("as_stored", [Value::Object(object, _), Value::Static(Str(field)), value]) => {
                self.as_stored(object.ty, field, value.clone())?
            }
            ("caller_dialect", []) => self.caller_dialect(),
            ("jitted", [function, options]) => self.jitted(function, options)?,
            ("parsed_signature", [Value::Static(Str(text))]) => self.parsed_signature(text)?,
            _ => return self.kernel_intrinsic(name, args),
        })
    }

    fn new_class(&mut self, name: &Name, base: &Defined, parts: Vec<Name>) -> Eval {
        let (span, module) = (self.cx.at, self.cx.frames[0].module);
        let class = self.synthetic_class(span, name.clone(), parts);
        self.register_class(&class, std::slice::from_ref(base), module)?;
        Ok(Value::Static(Static::Defined(class)))
    }

    /// `parts` tell apart the classes that have one name and place.
    pub(super) fn synthetic_class(&mut self, span: Span, name: Name, parts: Vec<Name>) -> Defined {
        let code = (self.modules.synthetic.classes).entry((span, name.clone(), parts));
        let code = code.or_insert_with(|| {
            Rc::new(hir::Class {
                body: Rc::new(hir::Function::empty(name, span)),
                annotations: Vec::new(),
            })
        });
        Defined(code.clone())
    }

    fn new_function(
        &mut self,
        owner: &Value,
        name: &Name,
        parameters: &Value,
        run: &Value,
        initializes: Vec<Name>,
    ) -> Eval {
        let (mut declared, mut held) = (Vec::new(), Vec::new());
        for parameter in parameters.parts() {
            let Some([Value::Static(Static::Str(name)), is_keyword, default @ ..]) =
                parameter.as_sequence()
            else {
                return self.expected("a name that is known at build time", parameter);
            };
            declared.push((
                name.clone(),
                self.constant_operand(is_keyword)? != 0,
                !default.is_empty(),
            ));
            held.extend_from_slice(default);
        }
        let (span, module, mark) = match owner {
            Value::Static(Static::Defined(class)) => {
                (class.body.span, self.classes[class].module, Mark::None)
            }
            _ => (self.frame().at, self.frame().module, Mark::Whole),
        };
        let code = self
            .modules
            .synthetic
            .functions
            .entry((span, name.clone(), declared));
        let code = code.or_insert_with_key(|(_, _, declared)| {
            Rc::new(hir::Function {
                initializes,
                ..forwarder(name.clone(), span, declared)
            })
        });
        let callee = Callee::new(code.clone(), module, mark);
        Ok(Value::compound(
            Tag::Function(callee),
            held.into_iter().chain([run.clone()]),
        ))
    }
}
