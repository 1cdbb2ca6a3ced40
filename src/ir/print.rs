//! The IR as text.

use std::fmt::{self, Display, Formatter};

use super::{End, Function, Inst, Number, Op, Region, Schedule, Ty, Unit, Value};
use crate::types::{Dtype, Layout};

impl Display for Ty {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Real(dtype) => dtype.fmt(f),
            Self::Array(array) if array.layout == Layout::Rows => write!(f, "{array} rows"),
            Self::Array(array) => array.fmt(f),
            Self::Object => f.write_str("object"),
            Self::Scratch => f.write_str("scratch"),
        }
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Unary(op) => format!("{op:?}"),
            Self::Binary(op) => format!("{op:?}"),
            Self::Compare(test) => format!("{test:?}"),
            Self::Exact(op) => format!("exact {op:?}"),
            Self::Checked(op) => format!("checked {op:?}"),
            Self::Guard(guard) => format!("guard {guard}"),
            Self::Dim(axis) => format!("dim {axis}"),
            Self::Device(op) => format!("{op:?}"),
            Self::Table(_) => "table".to_owned(),
            Self::Resume(_) => "resume".to_owned(),
            Self::New(_) => "new".to_owned(),
            Self::Get(field) => format!("get {}.{}", field.id, field.slot),
            Self::Set(field) => format!("set {}.{}", field.id, field.slot),
            Self::Call(callee) => format!("call {callee}"),
            Self::Alloc { zeroed } => format!("alloc{}", zeroes(*zeroed)),
            Self::Stack { zeroed } => format!("stack{}", zeroes(*zeroed)),
            Self::Reuse { zeroed } => format!("reuse{}", zeroes(*zeroed)),
            Self::For(Schedule::Ordered) => "for".to_owned(),
            Self::For(schedule) => format!("for {schedule:?}"),
            _ => format!("{self:?}"),
        };
        f.write_str(&text.to_lowercase())
    }
}

fn zeroes(zeroed: bool) -> &'static str {
    if zeroed { " zeroed" } else { "" }
}

impl Function {
    fn operands(&self, values: &[Value]) -> String {
        let operand = |&value: &Value| match self.number(value) {
            Some(Number::Int(truth)) if self.dtype(value) == Dtype::Bool => {
                (truth != 0).to_string()
            }
            Some(Number::Int(number)) => number.to_string(),
            Some(Number::Float(number)) => format!("{number:?}"),
            None if self.bits(value).is_some() => "nothing".to_owned(),
            None => value.to_string(),
        };
        values.iter().map(operand).collect::<Vec<_>>().join(", ")
    }

    fn definitions(&self, values: &[Value]) -> String {
        let definition = |&value: &Value| format!("{value}: {}", self[value].ty);
        values.iter().map(definition).collect::<Vec<_>>().join(", ")
    }

    fn write_inst(&self, f: &mut Formatter<'_>, inst: Inst, indent: usize) -> fmt::Result {
        let data = &self[inst];
        write!(f, "{:indent$}", "")?;
        if !data.results.is_empty() {
            write!(f, "{} = ", self.definitions(&data.results))?;
        }
        write!(f, "{}", data.op)?;
        if matches!(data.op, Op::Block | Op::Loop | Op::For(_)) {
            write!(f, " {inst}")?;
        }
        if !data.args.is_empty() {
            write!(f, " {}", self.operands(&data.args))?;
        }
        let class = data.site.as_ref().and_then(|site| site.exception.as_ref());
        match (&data.op, class) {
            (Op::Check, Some(class)) => write!(f, " else {}", class.name())?,
            (Op::Try, Some(class)) => write!(f, " {}", class.name())?,
            _ => {}
        }
        if !data.cleanup.is_empty() {
            write!(f, " [on failure, release {}]", self.operands(&data.cleanup))?;
        }
        (data.regions.iter()).try_for_each(|&region| self.write_region(f, region, indent))?;
        writeln!(f)
    }

    fn write_region(&self, f: &mut Formatter<'_>, region: Region, indent: usize) -> fmt::Result {
        let data = &self[region];
        match data.params.as_slice() {
            [] => writeln!(f, " {{")?,
            params => writeln!(f, " {{({})", self.definitions(params))?,
        }
        (data.insts.iter()).try_for_each(|&inst| self.write_inst(f, inst, indent + 4))?;
        let word = match &data.end {
            End::Yield(_) => "yield".to_owned(),
            End::Exit(block, _) => format!("exit {block}"),
            End::Next(looped, _) => format!("next {looped}"),
            End::Return(_) => "return".to_owned(),
            End::Raise(site, _) => {
                format!(
                    "raise {}",
                    site.exception.as_ref().map_or("", |class| class.name())
                )
            }
            End::Unreachable => "unreachable".to_owned(),
        };
        let end = format!("{word} {}", self.operands(data.end.values()));
        write!(f, "{:indent$}    {}\n{:indent$}}}", "", end.trim_end(), "")
    }
}

impl Function {
    /// For each line of its text, the instruction that starts there or whose region ends there.
    pub fn printed_insts(&self) -> Vec<Option<Inst>> {
        fn add(f: &Function, region: Region, owner: Option<Inst>, lines: &mut Vec<Option<Inst>>) {
            for &inst in &f[region].insts {
                lines.push(Some(inst));
                (f[inst].regions.iter()).for_each(|&nested| add(f, nested, Some(inst), lines));
            }
            lines.extend([owner; 2]);
        }
        let mut lines = vec![None];
        add(self, self.body, None, &mut lines);
        lines
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.write_region(f, self.body, 0)
    }
}

impl Display for Unit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (self.functions.iter()).try_for_each(|(id, function)| writeln!(f, "{id} {function}"))
    }
}
