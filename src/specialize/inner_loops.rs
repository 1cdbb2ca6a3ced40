//! The inner loops of the exports that are ufuncs or gufuncs.
//!
//! Each is an entry point that takes an array for each operand, whose first axis is the loop's and
//! whose others are the core. `prelude/numpy/elementwise/inner_loops.py` has the loops themselves.

use super::crossing::slot_types;
use super::export::Bodies;
use super::form::Form;
use super::targets::Plan;
use super::ufuncs::{CUSTOM, Declared, classes};
use super::value::Value;
use super::writes::summarize;
use super::{Context, Eval, Specializer, Stop};
use crate::diagnostics::{Diagnostic, Span};
use crate::interface::{self, Export, Overload, Param};
use crate::ir::{self, End, Origin, Structured, Unit};
use crate::manifest::{self, Signature};
use crate::types::{ArrayType, Cores, Dtype, Layout, Literal, MAX_OPERANDS, Type};

const INNER_LOOPS: &str = "numpy/elementwise/inner_loops";

/// The arrays of an inner loop.
fn operand_types<'a>(types: impl Iterator<Item = &'a Type>, cores: &Cores) -> Vec<Type> {
    let array = |(dtype, core): (Dtype, &Vec<usize>)| {
        let (rank, layout) = (1 + core.len(), Layout::Strided);
        Type::Array(ArrayType {
            dtype,
            rank,
            layout,
        })
    };
    Vec::from_iter(
        types
            .filter_map(Type::element)
            .zip(&cores.operands)
            .map(array),
    )
}

/// The outputs of a ufunc that returns this.
fn outputs_of(result: &Type) -> &[Type] {
    match result {
        Type::Tuple(items) => items,
        single => std::slice::from_ref(single),
    }
}

impl Specializer<'_> {
    /// Completes the outline of an export. Its parameters become the operands of its loops.
    pub(super) fn ufunc_export(
        &mut self,
        plan: &Plan,
        declared: &Declared,
        mut export: Export,
    ) -> Eval<(Export, Vec<Bodies>)> {
        let (mut bodies, mut shape) = (Vec::new(), None);
        for signature in &plan.signatures {
            let reported = self.diagnostics.len();
            self.cx.at = signature.span;
            match self.inner_loop(plan, &export, signature, &declared.ufunc, &mut shape) {
                Ok((overload, compiled)) => {
                    export.overloads.push(overload);
                    bodies.push(compiled);
                }
                Err(stop) => self.report(stop),
            }
            let note = self.while_compiling(&export.symbol, &signature.params, signature.span);
            (self.diagnostics[reported..].iter_mut()).for_each(|it| it.notes.push(note.clone()));
        }
        let Some(cores) = shape.filter(|_| bodies.len() == plan.signatures.len()) else {
            return Err(Stop::Reported);
        };
        let identity = match declared.ufunc.identity {
            Some((identity, span)) => (identity.literal(), span),
            None => {
                let decorated = self.callee(&plan.target)?;
                let identity = self.call_prelude(CUSTOM, "identity_of", &[decorated])?;
                (self.literal(&identity), plan.span)
            }
        };
        let is_generalized = declared.ufunc.cores.is_some();
        let is_binary = (cores.inputs, cores.outputs()) == (2, 1) && !is_generalized;
        if is_binary || declared.ufunc.identity.is_some() {
            self.check_identity(&export, &identity, is_binary)?;
        }
        name_operands(&mut export.params, &cores, is_generalized);
        let rank = |ty: &Type| matches!(ty, Type::Array(_)).then(|| ty.rank());
        export.ufunc = Some(interface::Ufunc {
            ranks: Vec::from_iter(
                plan.signatures
                    .iter()
                    .map(|it| it.params.iter().map(rank).collect()),
            ),
            cores,
            is_generalized,
            identity: if is_binary { identity.0 } else { Literal::None },
        });
        Ok((export, bodies))
    }

    /// NumPy converts it for every loop, as the module is imported.
    fn check_identity(
        &self,
        export: &Export,
        (identity, span): &(Literal, Span),
        is_binary: bool,
    ) -> Eval<()> {
        if !is_binary {
            let message = "only a ufunc with two inputs and one output has an identity";
            return self.stop(Diagnostic::error(message).at(*span));
        }
        let whole = match *identity {
            Literal::Int(value) => Some(value),
            Literal::Float(value) => (value.fract() == 0.0).then_some(value as i128),
            _ => return Ok(()),
        };
        for overload in &export.overloads {
            let dtype = overload.params[0].element().filter(|it| it.is_integer());
            let Some((dtype, (least, most))) = dtype.zip(dtype.and_then(Dtype::limits)) else {
                continue;
            };
            // For unsigned integers, -1 stands for all bits.
            if *identity != Literal::Int(-1) && whole.is_none_or(|it| it < least || it > most) {
                let error = Diagnostic::error(format!("this identity is not a value of `{dtype}`"));
                let error = error
                    .at(*span)
                    .label(overload.span, "each signature needs it");
                return self
                    .stop(error.help("use \"reorderable\", and pass `initial` to `reduce`"));
            }
        }
        Ok(())
    }

    /// `shape` has the cores of the signatures before this one.
    fn inner_loop(
        &mut self,
        plan: &Plan,
        export: &Export,
        signature: &Signature,
        ufunc: &manifest::Ufunc,
        shape: &mut Option<Cores>,
    ) -> Eval<(Overload, Bodies)> {
        self.check_arity(export, signature.params.len())?;
        if let Some(param) = export
            .params
            .iter()
            .take(signature.params.len())
            .find(|it| !it.positional)
        {
            let error = self.fault(format!(
                "a ufunc cannot pass the keyword-only `{}`",
                param.name
            ));
            return self.stop(error.label(export.defined, "defined here"));
        }
        let result = self.kernel_result(plan, export, signature, ufunc.cores.is_some())?;
        let outputs = outputs_of(&result);
        let cores =
            (ufunc.cores.clone()).unwrap_or(Cores::empty(signature.params.len(), outputs.len()));
        if *shape.get_or_insert(cores.clone()) != cores {
            return self.refuse("every signature of a ufunc must have the same number of results");
        }
        if cores.operands.len() > MAX_OPERANDS {
            return self.refuse(format!(
                "a ufunc can have at most {MAX_OPERANDS} inputs and outputs"
            ));
        }
        let params = operand_types(signature.params.iter().chain(outputs), &cores);
        let mut body = |is_dense| {
            self.loop_entry(plan, export, &params, |this| match &ufunc.cores {
                Some(cores) => (
                    "over_cores",
                    vec![
                        this.cores_value(cores),
                        this.core_types(signature),
                        this.boolean(is_dense),
                    ],
                ),
                None => (
                    match export.device {
                        manifest::Device::Cpu => "over_elements",
                        _ => "over_work_items",
                    },
                    vec![
                        Value::tuple(signature.params.iter().map(classes)),
                        classes(&result),
                    ],
                ),
            })
        };
        let contiguous = body(true)?;
        let strided = (!cores.dimensions.is_empty())
            .then(|| body(false))
            .transpose()?;
        self.refuse_writes_to_inputs(&contiguous, export, cores.inputs)?;
        let overload = Overload {
            params,
            result: Type::None,
            is_inferred: signature.result.is_none(),
            span: signature.span,
            changes: Vec::new(),
            writes: Vec::new(),
            read_only: Vec::new(),
            contiguous: Vec::new(),
            strided: None,
        };
        Ok((
            overload,
            Bodies {
                contiguous,
                strided,
            },
        ))
    }

    /// The function that a loop calls.
    fn kernel(&mut self, plan: &Plan) -> Eval {
        let function = self.callee(&plan.target)?.unwrapped();
        Ok(self.as_exported(function, plan.listed))
    }

    /// What the function returns, which is None for a gufunc.
    fn kernel_result(
        &mut self,
        plan: &Plan,
        export: &Export,
        signature: &Signature,
        is_generalized: bool,
    ) -> Eval<Type> {
        let (kernel, params) = (self.kernel(plan)?, &signature.params);
        let forms = params.iter().map(|ty| match *ty {
            Type::Array(array) if array.rank > 0 => Form::Array(ArrayType {
                layout: Layout::C,
                ..array
            }),
            Type::Array(array) => Form::Array(array),
            Type::Scalar(class) => Form::number(class),
            _ => unreachable!("the manifest has been checked"),
        });
        let found = self.examine(&kernel, &Vec::from_iter(forms))?.result;
        let Some(form) = found else {
            let declared = signature
                .result
                .clone()
                .or(is_generalized.then_some(Type::None));
            return declared.map_or_else(
                || {
                    self.refuse(format!(
                        "`{}` never returns, so its signature needs a result type",
                        export.symbol
                    ))
                },
                Ok,
            );
        };
        let inferred = match self.inferred(&form) {
            // Under a declared type, returning None raises.
            Some(Type::Optional(inner)) if matches!(signature.result, Some(Type::Scalar(_))) => {
                *inner
            }
            inferred => inferred.unwrap_or(Type::Str),
        };
        let (rule, help) = match (&signature.result, &inferred) {
            (_, Type::None) if is_generalized => return Ok(Type::None),
            _ if is_generalized => (
                "a gufunc returns nothing".to_owned(),
                "assign to the last parameter: `out[0] = ...` or `out[:] = ...`",
            ),
            _ if classes(&inferred) == Value::NONE => (
                "a ufunc returns a number or a tuple of numbers".to_owned(),
                "a function that gives arrays is exported with `kind = \"gufunc\"`",
            ),
            (Some(Type::Tuple(declared)), Type::Tuple(own)) if declared.len() == own.len() => {
                return Ok(Type::Tuple(declared.clone()));
            }
            (Some(declared @ Type::Scalar(_)), Type::Scalar(_)) => return Ok(declared.clone()),
            (Some(declared), _) => (
                format!("its signature says `{declared}`"),
                "correct the return type, or leave it out",
            ),
            (None, _) => return Ok(inferred),
        };
        let error = self.fault(format!("`{}` returns `{form}`, but {rule}", export.symbol));
        self.stop(error.label(export.defined, "defined here").help(help))
    }

    /// `driver` gives a function of the prelude, and its arguments after the kernel and the arrays.
    fn loop_entry(
        &mut self,
        plan: &Plan,
        export: &Export,
        params: &[Type],
        driver: impl FnOnce(&mut Self) -> (&'static str, Vec<Value>),
    ) -> Eval<Unit> {
        let cx = Context::new(&export.symbol, &slot_types(params), self.cx.at);
        let (built, _, diagnostics) = self.build(cx, |this| {
            this.cx.converting = Some(ir::Frame {
                span: export.defined,
                function: plan.function_name().into(),
            });
            let arrays = Value::tuple(this.f().params().iter().copied().map(Value::Array));
            let (kernel, (name, rest)) = (this.kernel(plan)?, driver(this));
            this.call_prelude(INNER_LOOPS, name, &[vec![kernel, arrays], rest].concat())?;
            this.b().set_end(End::Return(ir::Values::new()));
            Ok(())
        });
        let failed = diagnostics.iter().any(Diagnostic::is_error);
        self.diagnostics.extend(diagnostics);
        let unit = (!failed).then(|| self.unit(built)).ok_or(Stop::Reported)?;
        self.keep_wanted_checks(&unit, plan.listed);
        Ok(unit)
    }

    /// An input may be read-only, repeated, or a converted copy.
    fn refuse_writes_to_inputs(&self, body: &Unit, export: &Export, inputs: usize) -> Eval<()> {
        for (origin, site) in summarize(body).writes {
            if let Origin::Param(position) = origin
                && position < inputs
            {
                let name = &export.params[position].name;
                let frame = site.as_ref().and_then(|site| site.frames.first());
                let error = Diagnostic::error(format!(
                    "this may write to `{name}`, which is an input of the gufunc"
                ));
                let help =
                    format!("write to `{name}.copy()`, or make `{name}` an output in the layout");
                return self.stop(error.at(frame.map_or(self.cx.at, |it| it.span)).help(help));
            }
        }
        Ok(())
    }
}

/// Drops the parameters that keep their defaults, and adds the outputs of a plain ufunc.
fn name_operands(params: &mut Vec<Param>, cores: &Cores, is_generalized: bool) {
    params.truncate(if is_generalized {
        cores.operands.len()
    } else {
        cores.inputs
    });
    for position in params.len()..cores.operands.len() {
        let mut name = match cores.outputs() {
            1 => "out".to_owned(),
            _ => format!("out{}", position - cores.inputs + 1),
        };
        while params.iter().any(|it| it.name == name) {
            name.push('_');
        }
        params.push(Param {
            name,
            positional: true,
            keyword: false,
            default: None,
        });
    }
    params
        .iter_mut()
        .for_each(|it| (it.keyword, it.default) = (false, None));
}
