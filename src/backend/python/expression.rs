//! Operands, and pure operations on numbers. None may raise, whatever its operands are.
//!
//! A number is a Python `bool`, `int` or `float`. A function with the name of each dtype wraps or
//! rounds a result to it.

use super::definition::{listed, tuple};
use super::function::Writer;
use crate::ir::{Binary, Guard, Number, Polynomial, Ty, Unary, Value};
use crate::types::{Comparison, Dtype, Kind};

fn fitted(dtype: Dtype, exact: String) -> String {
    match dtype {
        Dtype::F64 => exact,
        _ => format!("{dtype}({exact})"),
    }
}

impl Writer<'_> {
    pub fn operand(&self, value: Value) -> String {
        let constant = |bits| self.constant(self.f[value].ty, bits);
        (self.f.bits(value)).map_or_else(|| value.to_string(), constant)
    }

    pub fn constant(&self, ty: Ty, bits: u64) -> String {
        let dtype = match ty {
            Ty::Real(dtype) => dtype,
            Ty::Array(array) => return format!("nothing('{}', {})", array.dtype, array.rank),
            Ty::Object | Ty::Scratch => return "NO_OBJECT".to_owned(),
        };
        match Number::from_bits(dtype, bits) {
            Number::Int(0) if dtype == Dtype::Bool => "False".to_owned(),
            Number::Int(_) if dtype == Dtype::Bool => "True".to_owned(),
            Number::Int(number) => number.to_string(),
            Number::Float(number) if number.is_nan() => {
                format!("bitcast({bits}, 'u{}', '{dtype}')", dtype.size())
            }
            Number::Float(number) => format!("{number:?}").replace("inf", "1e999"),
        }
    }

    pub fn operands(&self, values: &[Value]) -> impl Iterator<Item = String> {
        values.iter().map(|&value| self.operand(value))
    }

    pub fn arguments(&self, values: &[Value]) -> String {
        listed(self.operands(values))
    }

    pub fn tuple(&self, values: &[Value]) -> String {
        tuple(self.operands(values))
    }

    /// A function of the C library whose operands and result have one dtype.
    pub fn of_floats(&self, name: &str, args: &[Value]) -> String {
        let dtype = self.f.dtype(args[0]);
        let suffix = if dtype == Dtype::F32 { "f" } else { "" };
        let (types, args) = (vec![dtype.to_string(); args.len()], self.arguments(args));
        format!(
            "libm('{name}{suffix}', '{dtype}', '{}')({args})",
            types.join(" ")
        )
    }

    pub fn unary(&self, op: Unary, value: Value) -> String {
        let (a, dtype) = (self.operand(value), self.f.dtype(value));
        let width = 8 * dtype.size();
        match op {
            Unary::Neg => fitted(dtype, format!("-{a}")),
            Unary::Abs => fitted(dtype, format!("abs({a})")),
            Unary::Not => format!("not {a}"),
            Unary::Popcount => format!("({a} % 2**{width}).bit_count()"),
            Unary::Clz => format!("{width} - ({a} % 2**{width}).bit_length()"),
            Unary::Ctz => format!("(~{a} & ({a} - 1) % 2**{width}).bit_count()"),
            Unary::Sqrt => self.of_floats("sqrt", &[value]),
            Unary::Floor => self.of_floats("floor", &[value]),
            Unary::Ceil => self.of_floats("ceil", &[value]),
            Unary::Trunc => self.of_floats("trunc", &[value]),
            Unary::Rint => self.of_floats("rint", &[value]),
        }
    }

    pub fn binary(&self, op: Binary, left: Value, right: Value) -> String {
        let (dtype, args) = (self.f.dtype(left), self.arguments(&[left, right]));
        match (op, dtype.kind()) {
            (Binary::Min, Kind::Float) => format!("minimum({args})"),
            (Binary::Max, Kind::Float) => format!("maximum({args})"),
            _ => fitted(dtype, self.unfitted(op, left, right)),
        }
    }

    /// The result before it is wrapped or rounded.
    pub fn unfitted(&self, op: Binary, left: Value, right: Value) -> String {
        let (a, b) = (self.operand(left), self.operand(right));
        let width = 8 * self.f.dtype(left).size();
        let count = format!("({b} if 0 <= {b} < {width} else {width})");
        match op {
            Binary::Add | Binary::LooseAdd => format!("{a} + {b}"),
            Binary::Sub => format!("{a} - {b}"),
            Binary::Mul => format!("{a} * {b}"),
            Binary::MulHigh => format!("{a} * {b} >> 64"),
            Binary::Div => format!("divide({a}, {b})"),
            Binary::FloorDiv => format!("{b} and {a} // {b}"),
            Binary::Mod => format!("{b} and {a} % {b}"),
            Binary::Shl => format!("{a} << {count}"),
            Binary::Shr => format!("{a} >> {count}"),
            Binary::And => format!("{a} & {b}"),
            Binary::Or => format!("{a} | {b}"),
            Binary::Xor => format!("{a} ^ {b}"),
            Binary::Min => format!("min({a}, {b})"),
            Binary::Max => format!("max({a}, {b})"),
            Binary::CopySign => format!("copysign({a}, {b})"),
            Binary::Stretch => format!("0 if {b} == 1 else {a}"),
        }
    }

    pub fn compare(&self, test: Comparison, left: Value, right: Value) -> String {
        let symbol = match test {
            Comparison::Eq => "==",
            Comparison::Ne => "!=",
            Comparison::Lt => "<",
            Comparison::Le => "<=",
            Comparison::Gt => ">",
            Comparison::Ge => ">=",
        };
        format!("{} {symbol} {}", self.operand(left), self.operand(right))
    }

    pub fn cast(&self, value: Value, to: Dtype) -> String {
        let a = self.operand(value);
        match (self.f.dtype(value).kind(), to.kind()) {
            (_, Kind::Bool) => format!("{a} != 0"),
            (Kind::Float, Kind::Float) => fitted(to, a),
            (Kind::Float, _) => fitted(to, format!("truncate({a}, '{to}')")),
            _ if to == Dtype::F32 => format!("nearest_f4({a})"),
            (_, Kind::Float) => format!("float({a})"),
            _ => fitted(to, a),
        }
    }

    pub fn guard(&self, guard: &Guard, args: &[Value]) -> String {
        let each = |parts: &[Guard]| tuple(parts.iter().map(|part| self.guard(part, args)));
        match guard {
            Guard::All(parts) => format!("all({})", each(parts)),
            Guard::Any(parts) => format!("any({})", each(parts)),
            Guard::NonNegative(polynomial) => format!("0{} >= 0", self.terms(polynomial, args)),
        }
    }

    fn terms(&self, polynomial: &Polynomial, args: &[Value]) -> String {
        let factor = |it: &Value| format!(" * {}", self.operand(args[it.as_u32() as usize]));
        let terms = polynomial.terms().map(|(monomial, coefficient)| {
            format!(
                " + {coefficient}{}",
                String::from_iter(monomial.iter().map(factor))
            )
        });
        terms.collect()
    }
}
