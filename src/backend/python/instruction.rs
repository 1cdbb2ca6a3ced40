//! The statements for each instruction. What they call is in `pycc_bytecode`.

use super::definition::{quoted, tuple};
use super::function::Writer;
use crate::ir::{Axis, Binary, Inst, Op, Site, Ty, Value, Walk};
use crate::types::{Dtype, ErrorClass, Exception, Layout, Piece};

impl<'a> Writer<'a> {
    pub fn instruction(&mut self, inst: Inst) {
        let (f, data) = (self.f, &self.f[inst]);
        let (args, results) = (&data.args[..], &data.results[..]);
        let operands = Vec::from_iter(self.operands(args));
        let x = |position: usize| operands[position].as_str();
        let dtype = || f.dtype(results[0]);
        let shape = || tuple(operands[..f.array_type(results[0]).rank].to_vec());
        let value = match &data.op {
            Op::Unary(op) => self.unary(*op, args[0]),
            Op::Binary(op) | Op::Exact(op) => self.binary(*op, args[0], args[1]),
            Op::Compare(test) => self.compare(*test, args[0], args[1]),
            Op::Select => format!("{} if {} else {}", x(1), x(0), x(2)),
            Op::Cast => self.cast(args[0], dtype()),
            Op::Bitcast => format!("bitcast({}, '{}', '{}')", x(0), f.dtype(args[0]), dtype()),
            Op::Fma | Op::MulAdd => self.of_floats("fma", args),
            Op::HasFma => "True".to_owned(),
            Op::Libm(name) if results.len() > 1 => {
                return self.unpack(results, self.foreign(name, args, results));
            }
            Op::Libm(name) | Op::Twinned(name, _) => self.foreign(name, args, results),
            Op::LibmWhere(name) => {
                let exact = self.foreign(name, &args[2..], results);
                format!("{exact} if {} else {}", x(0), x(1))
            }
            Op::RangeLength => format!("range_length({})", self.arguments(args)),
            Op::RangeItem => format!("i8({} + {} * {})", x(0), x(2), x(3)),
            Op::Guard(guard) => self.guard(guard, args),
            Op::Grain => x(1).to_owned(),

            Op::Checked(op) => return self.checked(inst, *op),
            Op::Index => {
                self.assign(
                    results[0],
                    format!("{0} + {1} if {0} < 0 else {0}", x(0), x(1)),
                );
                return self.require(inst, &format!("0 <= {} < {}", results[0], x(1)), args);
            }
            Op::Broadcast => {
                let fits = format!("({0} == {1} or 1 in ({0}, {1}))", x(0), x(1));
                self.require(inst, &fits, &args[2..]);
                format!("{1} if {0} == 1 else {0}", x(0), x(1))
            }
            Op::Check => return self.require(inst, x(0), &args[1..]),

            Op::Dim(axis) => format!("{}.shape[{axis}]", x(0)),
            Op::Stride(axis) => format!("{}.strides[{axis}]", x(0)),
            Op::View(walks) => self.view(walks, args) + &self.layout(results[0]),
            Op::Reinterpret => {
                let (shape, rest) = args[1..].split_at(f.array_type(results[0]).rank);
                let (strides, offset) = (self.tuple(&rest[..shape.len()]), x(args.len() - 1));
                let (shape, layout) = (self.tuple(shape), self.layout(results[0]));
                let (base, dtype) = (x(0), dtype());
                format!("{base}.reinterpret('{dtype}', {shape}, {strides}, {offset}){layout}")
            }
            Op::ReadOnly | Op::State => x(0).to_owned(),
            Op::ThreadLocal(name) => format!("thread_local('{name}', '{}', {})", dtype(), shape()),
            Op::Clock => format!("clock({})", x(0)),
            Op::Entropy => "entropy()".to_owned(),
            Op::Table(contents) => {
                let text = contents.escape_ascii();
                format!("table('{}', {}, b'{text}')", dtype(), shape())
            }
            Op::Global(variable) => format!("variables[{}]", variable.as_u32()),
            Op::Conflicts { elementwise } => {
                format!("{}.conflicts({}, {})", x(0), x(1), u8::from(*elementwise))
            }

            Op::Map => {
                self.allocate(
                    inst,
                    &format!("call.allocate('{}', {})", dtype(), shape()),
                    false,
                );
                let elements = self.collect(inst, &format!("indices({})", shape()));
                return self.line(format!("{}.fill({elements})", results[0]));
            }
            Op::Reduce => {
                let (shape, bounds) = args.split_at(args.len() - 2);
                let indices = format!("indices({}, {})", self.tuple(shape), self.arguments(bounds));
                let elements = self.collect(inst, &indices);
                let dtype = self.element_dtype(results);
                return self.unpack(results, format!("pairwise_sum({elements}, '{dtype}')"));
            }
            Op::Assign => {
                let elements = self.collect(inst, &format!("indices({}.shape)", x(0)));
                return self.line(format!("{}.fill({elements})", x(0)));
            }

            Op::Alloc { zeroed } => {
                let array = format!("call.allocate('{}', {})", dtype(), shape());
                return self.allocate(inst, &array, *zeroed);
            }
            Op::Stack { zeroed } => {
                let array = format!("frame[{}].reuse('{}', {})", inst.as_u32(), dtype(), shape());
                self.assign(results[0], array + &self.layout(results[0]));
                return self.initialize(results[0], *zeroed);
            }
            Op::Scratch => "call.scratch()".to_owned(),
            Op::Reuse { zeroed } => {
                let array = format!("{}.reuse('{}', {})", x(args.len() - 1), dtype(), shape());
                return self.allocate(inst, &array, *zeroed);
            }
            Op::Load => {
                let index = self.arguments(&args[1..]);
                return self.unpack(results, format!("{}.load({index})", x(0)));
            }
            Op::Store => {
                let (index, element) = args[1..].split_at(f.array_type(args[0]).rank);
                let (index, element) = (self.tuple(index), self.tuple(element));
                return self.line(format!("{}.store({index}, {element})", x(0)));
            }
            Op::BlockSum => return self.unpack(results, format!("{}.block_sum({})", x(0), x(1))),
            Op::New(_) => {
                self.assign(results[0], format!("call.new_object({})", x(0)));
                return self.require(inst, &results[0].to_string(), &[]);
            }
            Op::Get(field) => {
                let zero = self.constant(field.ty(), 0);
                format!("{}.get({}, {}, {zero})", x(0), x(1), field.slot)
            }
            Op::Set(field) => {
                return self.line(format!("{}.set({}, {}, {})", x(0), x(1), field.slot, x(2)));
            }
            Op::Same => format!("{} is {}", x(0), x(1)),
            Op::Address => format!("id({})", x(0)),
            Op::Freeze => return self.line(format!("{}.keep()", x(0))),
            Op::SetGlobal(variable) => {
                let kept = if f[args[0]].ty.is_array() {
                    ".keep()"
                } else {
                    ""
                };
                return self.line(format!("variables[{}] = {}{kept}", variable.as_u32(), x(0)));
            }
            Op::Runtime(routine) => {
                return self.require(inst, &format!("{routine}({})", self.arguments(args)), &[]);
            }
            Op::Routine(name) => {
                let operands = match self.own_site(inst) {
                    site if site.text.is_empty() => self.arguments(args),
                    site => self.message(site, args),
                };
                return self.unpack(results, format!("{name}(call, {operands})"));
            }
            Op::Print => {
                let site = self.own_site(inst);
                let text = self.message(site, args);
                let line = match &site.exception {
                    None => format!("call.write({text})"),
                    Some(class) => {
                        let (class, inlined) = (self.class(class), self.inlined(site));
                        format!("call.report({text}, {class}, {inlined})")
                    }
                };
                return self.pass_on_error(inst, |this| this.line(line));
            }
            Op::Call(callee) => {
                let call = format!("{}(call, {})", (self.name_of)(*callee), operands.join(", "));
                return self.pass_on_error(inst, |this| this.unpack(results, call));
            }
            // The interpreter looks for signals by itself.
            Op::Poll => return,
            Op::Device(_) => unreachable!("a kernel has no bytecode"),
            Op::Suspend => unreachable!("generators have been made resumable"),
            Op::CheckStack => return self.require(inst, "call.has_stack()", &[]),
            Op::Retain => return self.line(format!("{}.retain()", x(0))),
            Op::Release => return self.release(args),

            Op::Catch => format!("call.catch({})", self.own_site(inst).frames.len()),
            Op::Attach => return self.line(format!("call.attach({})", self.arguments(args))),
            Op::Payload => return self.unpack(results, "call.attached()"),
            Op::Resume(_) => {
                let (site, records) = (self.own_site(inst), self.arguments(args));
                let making = format!("call.resume({}, {records})", self.inlined(site));
                return self.throw(site, making, &data.cleanup);
            }

            Op::Try => return self.attempt(inst),
            Op::If => return self.branch(inst),
            Op::Block => return self.block(inst),
            Op::Loop => return self.endless(inst),
            Op::For(_) if data.cleanup.is_empty() => return self.counted(inst),
            Op::For(_) => return self.counted_with_cleanup(inst),
        };
        self.assign(results[0], value);
    }

    fn own_site(&self, inst: Inst) -> &'a Site {
        (self.f[inst].site.as_ref()).expect("what may fail has a site")
    }

    /// The dtype of the element whose parts these are.
    fn element_dtype(&self, parts: &[Value]) -> Dtype {
        match parts {
            &[real] => self.f.dtype(real),
            _ => self.f.dtype(parts[0]).promote(Dtype::C64),
        }
    }

    fn checked(&mut self, inst: Inst, op: Binary) {
        let (args, result) = (&self.f[inst].args, self.f[inst].results[0]);
        self.assign(result, self.unfitted(op, args[0], args[1]));
        self.require(inst, &format!("-2**63 <= {result} < 2**63"), &[]);
    }

    fn view(&self, walks: &[Walk], args: &[Value]) -> String {
        let (shape, axes) = Axis::of_view(walks, args);
        let axis = |axis: Axis| {
            let start = self.operand(axis.start);
            match axis.walk {
                Walk::Fixed => format!("({start}, None, 0)"),
                Walk::Along(to) => format!("({start}, {to}, {})", self.operand(axis.step)),
                Walk::Stretched(to) => format!("({start}, {to}, None)"),
            }
        };
        let (shape, axes) = (self.tuple(shape), tuple(axes.into_iter().map(axis)));
        format!("{}.view({shape}, {axes})", self.operand(args[0]))
    }

    /// Machine code works out strides from the layout of a type, so a wrong one must show here too.
    fn layout(&self, array: Value) -> String {
        match self.f.array_type(array).layout {
            Layout::Strided => String::new(),
            layout => format!(".laid_out('{layout:?}')"),
        }
    }

    /// `array` gives `None` if there is no memory for it.
    fn allocate(&mut self, inst: Inst, array: &str, zeroed: bool) {
        let result = self.f[inst].results[0];
        self.assign(result, array);
        self.require(inst, &result.to_string(), &[]);
        if self.f.array_type(result).layout != Layout::C {
            self.assign(result, format!("{result}{}", self.layout(result)));
        }
        self.initialize(result, zeroed);
    }

    fn initialize(&mut self, array: Value, zeroed: bool) {
        if !zeroed {
            self.line(format!("{array}.scramble()"));
        }
    }

    pub fn release(&mut self, held: &[Value]) {
        for &value in held {
            self.line(format!("{}.release()", self.operand(value)));
        }
    }

    /// Raises the instruction's exception unless the condition holds.
    fn require(&mut self, inst: Inst, holds: &str, message: &[Value]) {
        self.nest(format!("if not {holds}"), |this| {
            let (site, held) = (this.own_site(inst), &this.f[inst].cleanup);
            this.throw(site, this.error(site, message), held);
        });
    }

    pub fn raise(&mut self, site: &Site, values: &[Value]) {
        self.throw(site, self.error(site, values), &[]);
    }

    /// `making` sets `call.raised`. A site without frames adds none, as a bare `raise` does not.
    fn throw(&mut self, site: &Site, making: String, held: &[Value]) {
        self.line(making);
        self.release(held);
        if !site.frames.is_empty() {
            return self.line("raise call.raised");
        }
        self.nest("try", |this| this.line("raise call.raised"));
        self.nest("finally", |this| this.line("call.drop_frame()"));
    }

    fn error(&self, site: &Site, values: &[Value]) -> String {
        let class = (site.exception.clone()).unwrap_or(Exception::RuntimeError.into());
        let (class, number) = (self.class(&class), class.number());
        let (text, inlined) = (self.message(site, values), self.inlined(site));
        format!("call.error({class}, {number}, {text}, {inlined})")
    }

    /// An expression for an exception class.
    pub fn class(&self, class: &ErrorClass) -> String {
        let bases = tuple(class.bases().iter().map(|base| self.class(base)));
        let (module, name) = (quoted(class.module()), quoted(class.name()));
        match class.module() {
            "builtins" => class.name().to_owned(),
            _ => format!("call.error_class({module}, {name}, {bases})"),
        }
    }

    fn pass_on_error(&mut self, inst: Inst, statement: impl FnOnce(&mut Self)) {
        let (site, held) = (self.own_site(inst), &self.f[inst].cleanup);
        if held.is_empty() && site.frames.len() <= 1 {
            return statement(self);
        }
        self.nest("try", statement);
        self.nest("except BaseException as error", |this| {
            this.release(held);
            this.line(format!("call.pass_on(error, {})", this.inlined(site)));
            this.line("raise");
        });
    }

    /// The calls that were inlined to get here, which have no frames of their own.
    fn inlined(&self, site: &Site) -> String {
        let frames = site.frames.split_last().map_or(&[][..], |(_, inner)| inner);
        tuple(frames.iter().map(|frame| {
            let (file, line) = (
                self.sources.name(frame.span.file),
                self.sources.line(frame.span),
            );
            format!("({}, {}, {line})", quoted(file), quoted(&frame.function))
        }))
    }

    /// A tuple of the things whose `str` makes up a site's text.
    fn message(&self, site: &Site, values: &[Value]) -> String {
        let mut values = values.iter().copied();
        tuple(site.text.iter().map(|piece| match piece {
            Piece::Text(text) => quoted(text),
            Piece::Arguments(_) => "...".to_owned(),
            Piece::Number(scalar) => {
                let parts = Vec::from_iter(values.by_ref().take(scalar.dtype.parts()));
                format!("shown('{}', {})", scalar.dtype, self.arguments(&parts))
            }
            Piece::Str => format!("decoded({})", self.arguments(values.next().as_slice())),
            Piece::Quoted => format!(
                "repr(decoded({}))",
                self.arguments(values.next().as_slice())
            ),
            Piece::Formatted(_) => {
                let field = Vec::from_iter(values.by_ref().take(piece.slots()));
                format!("formatted({})", self.arguments(&field))
            }
        }))
    }

    /// A call of the C library, or of one of the runtime's functions of numbers.
    fn foreign(&self, name: &str, args: &[Value], results: &[Value]) -> String {
        if name.starts_with("pycc_") {
            return format!("{name}({})", self.arguments(args));
        }
        let types = self.f.types(args).into_iter().map(|ty: Ty| ty.to_string());
        let (types, result) = (Vec::from_iter(types).join(" "), self.element_dtype(results));
        format!(
            "libm('{name}', '{result}', '{types}')({})",
            self.arguments(args)
        )
    }
}
