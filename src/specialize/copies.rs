//! Lists, dicts, sets and dataclasses at the boundary, where they are copied.
//!
//! The runtime does not know how the prelude lays these out. Each crosses as a *node*, which has an
//! object of *rows*: one for each entry, in the [slots](super::crossing) of its types. An entry point
//! makes a value from the rows of an argument, and rows from a result. After a call that may have
//! changed an argument, the runtime enters once more with only its node, to get its new rows.
//!
//! runtime/python/src/exchange/copies.rs is the other side.

use cranelift_entity::EntityRef;

use super::crossing::{BOUNDARY, Position, slot_types};
use super::form::Form;
use super::heap::{Object, Place, Sort};
use super::value::{Static, Value};
use super::{Eval, Specializer};
use crate::diagnostics::Diagnostic;
use crate::interface::Overload;
use crate::ir::{self, Field, Op, Row, Schedule, Structured, Ty};
use crate::types::{ArrayType, Comparison, Container, Dtype, Layout, Type};

/// The slots of a node.
#[derive(Clone, Copy)]
enum Node {
    /// The container, once the entry point has made it.
    Value,
    Rows,
    Length,
    /// The position of its type among those that the parameters copy.
    Type,
}

const NODE: [Ty; 4] = [Ty::Object, Ty::Object, Ty::INT, Ty::INT];

/// In a row, each number takes 8 bytes and each array has all its strides.
fn widened(ty: Ty) -> Ty {
    match ty {
        Ty::Real(dtype) if dtype.size() < 8 => Ty::INT,
        Ty::Array(array) if array.rank > 0 => Ty::Array(ArrayType {
            layout: Layout::Strided,
            ..array
        }),
        _ => ty,
    }
}

impl Specializer<'_> {
    /// All arguments of one type are alike, so that one may be passed twice.
    fn argument_object(&mut self, ty: &Type, at: Position) -> Eval<Object> {
        let class = match ty {
            Type::Container(Container::List | Container::Tuple, _) => None,
            Type::Container(other, _) => Some(self.prelude_value(BOUNDARY, other.name())?),
            Type::Class(class, _) => {
                Some(Value::Static(Static::Defined(self.definition_of(class))))
            }
            _ => unreachable!("`{ty}` is not copied"),
        };
        let sort = match class {
            Some(Value::Static(Static::Defined(class))) => Sort::Instance(class),
            _ => Sort::List,
        };
        let at = if let Type::Container(..) = ty {
            at
        } else {
            at.outermost()
        };
        let ty = self.heap.at(Place::Argument(ty.clone(), at));
        Ok(Object { sort, ty })
    }

    fn node_field(&mut self, slot: Node) -> Field {
        let ty = self.heap.at(Place::Nodes);
        Field {
            id: self.heap.field_id(ty, (slot as usize).to_string().into()),
            row: NODE.into(),
            slot: slot as usize,
        }
    }

    fn read_node(&mut self, node: ir::Value, slot: Node) -> ir::Value {
        let (field, first) = (self.node_field(slot), self.b().int(0));
        self.b().get(field, node, first)
    }

    fn write_node(&mut self, node: ir::Value, slot: Node, value: ir::Value) {
        let (field, first) = (self.node_field(slot), self.b().int(0));
        self.b().set(field, node, first, value);
    }

    /// One for each slot of an entry. The rows of a result have no position.
    pub(super) fn row_fields(&mut self, ty: &Type, at: Option<Position>) -> Vec<Field> {
        let row: Row = slot_types(ty.parts()).into_iter().map(widened).collect();
        let owner = self
            .heap
            .at(Place::Rows(ty.clone(), at.map(Position::outermost)));
        let field = |slot: usize| Field {
            id: self.heap.field_id(owner, slot.to_string().into()),
            row: row.clone(),
            slot,
        };
        (0..row.len()).map(field).collect()
    }

    pub(super) fn copied_in(&mut self, ty: &Type, at: Position, node: ir::Value) -> Eval {
        let (object, known) = (
            self.argument_object(ty, at)?,
            self.read_node(node, Node::Value),
        );
        let is_new = self.is_null(known);
        let value = self.slots_by_case(is_new, |this, is_new| {
            if !is_new {
                return Ok([known][..].into());
            }
            let new = this.new_object(object.clone());
            this.at_position(object.ty.index(), |this| this.fill(&new, ty, at, node))?;
            this.write_node(node, Node::Value, new.leaves()[0]);
            Ok(new.leaves())
        })?;
        Ok(Value::Object(object, value[0]))
    }

    pub(super) fn is_null(&mut self, object: ir::Value) -> ir::Value {
        let null = self.b().no_object();
        self.b().pure(Op::Same, &[object, null], Ty::BOOL)
    }

    fn fill(&mut self, new: &Value, ty: &Type, at: Position, node: ir::Value) -> Eval<()> {
        let (rows, first) = (self.read_node(node, Node::Rows), self.b().int(0));
        let container = match (ty, self.first_row(new)) {
            (Type::Class(class, _), Some(row)) => {
                let mut fields = class.fields().zip(self.read_row(ty, at, rows, first)?);
                return fields.try_for_each(|(name, it)| self.write_field(row, &name.into(), it));
            }
            (Type::Container(container, _), _) => container,
            _ => unreachable!("`{ty}` is not copied"),
        };
        let length = self.read_node(node, Node::Length);
        self.call_prelude(BOUNDARY, "start", &[new.clone(), Value::int(length)])?;
        let add = match container {
            Container::List | Container::Tuple => "add_to_list",
            Container::Dict => "add_to_dict",
            Container::Set => "add_to_set",
        };
        self.for_each_row(length, &[], |this, position, _| {
            let entry = this.read_row(ty, at, rows, position)?;
            this.call_prelude(BOUNDARY, add, &[std::slice::from_ref(new), &entry].concat())?;
            Ok(ir::Values::new())
        })
    }

    /// `step` takes a position and some slots, and gives the next ones.
    fn for_each_row(
        &mut self,
        length: ir::Value,
        initial: &[ir::Value],
        mut step: impl FnMut(&mut Self, ir::Value, &[ir::Value]) -> Eval<ir::Values>,
    ) -> Eval<()> {
        let (args, types) = (
            [&[self.b().int(0), length], initial].concat(),
            self.f().types(initial),
        );
        let mut error = None;
        self.count(Schedule::Ordered, &args, &types, |this, _, params| {
            step(this, params[0], &params[1..]).map_err(|stop| stop.deferred(&mut error))
        });
        error.map_or(Ok(()), Err)
    }

    fn read_row(
        &mut self,
        ty: &Type,
        at: Position,
        rows: ir::Value,
        position: ir::Value,
    ) -> Eval<Vec<Value>> {
        let wanted = slot_types(at.laid_out(ty).parts());
        let fields = self.row_fields(ty, Some(at)).into_iter().zip(wanted);
        let slots = Vec::from_iter(fields.map(|(field, wanted)| {
            let wide = self.b().get(field, rows, position);
            self.narrowed(wide, wanted)
        }));
        self.all_received(ty, at, &mut slots.as_slice())
    }

    fn narrowed(&mut self, wide: ir::Value, ty: Ty) -> ir::Value {
        let b = self.b();
        match ty {
            _ if b.f[wide].ty == ty => wide,
            Ty::Real(Dtype::F32) => {
                let bits = b.cast(wide, Dtype::U32);
                b.pure(Op::Bitcast, &[bits], ty)
            }
            Ty::Real(dtype) => b.cast(wide, dtype),
            Ty::Array(array) => {
                let mut args = vec![wide];
                args.extend((0..array.rank).map(|axis| b.dim(wide, axis)));
                args.extend((0..array.rank).map(|axis| b.pure(Op::Stride(axis), &[wide], Ty::INT)));
                args.push(b.int(0));
                b.pure(Op::Reinterpret, &args, ty)
            }
            _ => wide,
        }
    }

    fn write_row(
        &mut self,
        ty: &Type,
        entry: &[Value],
        rows: ir::Value,
        position: ir::Value,
    ) -> Eval<()> {
        let slots = self.all_sent(entry, ty.parts())?;
        for (field, mut slot) in self.row_fields(ty, None).into_iter().zip(slots) {
            let b = self.b();
            if b.f[slot].ty == Ty::Real(Dtype::F32) {
                slot = b.pure(Op::Bitcast, &[slot], Ty::Real(Dtype::U32));
            }
            if let Ty::Real(dtype) = field.ty() {
                slot = b.cast(slot, dtype);
            }
            b.set(field, rows, position, slot);
        }
        Ok(())
    }

    fn new_rows_for(&mut self, ty: &Type, length: ir::Value) -> ir::Value {
        let (row, site) = (
            slot_types(ty.parts()).into_iter().map(widened),
            self.no_memory_for_object(),
        );
        self.b().new_object(row.collect(), length, &site)
    }

    /// Gives the node its rows, which hold what the value does.
    fn put_rows(&mut self, node: ir::Value, value: &Value, ty: &Type) -> Eval<()> {
        let rows = if let Type::Class(class, _) = ty {
            let (fields, [first, one]) = (
                self.fields_of(value, class)?,
                [0, 1].map(|it| self.b().int(it)),
            );
            let rows = self.new_rows_for(ty, one);
            self.write_row(ty, &fields, rows, first).map(|()| rows)?
        } else {
            self.rows_of_container(value, ty)?
        };
        self.write_node(node, Node::Rows, rows);
        Ok(())
    }

    fn rows_of_container(&mut self, container: &Value, ty: &Type) -> Eval<ir::Value> {
        let walk = self.call_prelude(BOUNDARY, "walk", std::slice::from_ref(container))?;
        let Some([length, first, step]) = walk.as_sequence() else {
            unreachable!("`walk` gives three things");
        };
        let (length, form) = (self.int_operand(length)?, self.form(first));
        let (rows, first) = (self.new_rows_for(ty, length), self.flatten(first, &form));
        self.for_each_row(length, &first, |this, position, mut state| {
            let state = this.unflatten(&form, &mut state);
            let both = this.call(step, &[state], &[])?;
            let Some([Value::Compound(_, entry), after]) = both.as_sequence() else {
                unreachable!("a step gives two things");
            };
            this.write_row(ty, entry, rows, position)?;
            Ok(this.flatten(after, &form))
        })?;
        Ok(rows)
    }

    /// All lists are converted at the same place in the code, but must not share the type of their items.
    pub(super) fn as_object(&mut self, value: Value) -> Eval {
        let ty = self.form(&value).object().map_or(0, |it| it.ty.index());
        self.at_position(ty, |this| this.realised(value))
    }

    /// A new node.
    pub(super) fn copied_out(&mut self, value: &Value, ty: &Type) -> Eval<ir::Value> {
        let value = self.as_object(value.clone())?;
        let (one, site) = (self.b().int(1), self.no_memory_for_object());
        let node = self.b().new_object(NODE.into(), one, &site);
        if let Value::Object(_, object) = value {
            self.write_node(node, Node::Value, object);
        }
        self.put_rows(node, &value, ty).map(|()| node)
    }

    /// Which of the types that the parameters copy the function may change. None may be nested.
    pub(super) fn changed_arguments(&mut self, params: &[Type], at: Position) -> Eval<Vec<bool>> {
        let mut pending = Vec::from_iter(params.iter().map(|ty| (ty, at)));
        while let Some((ty, at)) = pending.pop() {
            pending.extend(ty.parts().iter().map(|part| (part, at.within(ty))));
            if let (Type::Container(container, _), true) = (ty, at.is_inside)
                && let object = self.argument_object(ty, at)?
                && let Some(span) = self.change_to(object.ty, None)
            {
                let name = container.name();
                let error = Diagnostic::error(format!(
                    "this may change a {name} that is inside an argument"
                ))
                .label(span, ty.to_string())
                .note("a container is copied in, and only the outermost is written back")
                .help(format!(
                    "change a copy of the {name} and store that, or return the result"
                ));
                return self.stop(error);
            }
        }
        let is_changed = |ty| {
            let object = self.argument_object(ty, at)?;
            Ok(self.change_to(object.ty, None).is_some())
        };
        Type::copied(params).into_iter().map(is_changed).collect()
    }

    /// A generator runs after its arguments have been written back.
    pub(super) fn refuse_changes_by_generator(&mut self, overload: &Overload) -> Eval<()> {
        let at = Position::new(overload.span, false);
        self.changed_arguments(&overload.params, at)?;
        for ty in Type::copied(&overload.params) {
            let object = self.argument_object(ty, at)?;
            if let Some(span) = self.change_to(object.ty, None) {
                let error = Diagnostic::error(
                    "this generator may change an argument that it has only a copy of",
                );
                let help = "change a copy, or pass an array or an instance of an exported class";
                return self.stop(error.label(span, ty.to_string()).help(help));
            }
        }
        Ok(())
    }

    /// A result is converted to its declared type, but what is written back must not need that.
    fn require_fit(&mut self, argument: &Object, ty: &Type) -> Eval<()> {
        let found = self.inferred(&Form::Object(argument.clone()));
        if found.as_ref().is_some_and(|found| ty.holds(found)) {
            return Ok(());
        }
        let mut error = Diagnostic::error(format!(
            "this may leave something in an argument that does not fit `{ty}`"
        ));
        error = error.at(self.change_to(argument.ty, None).unwrap_or(self.cx.at));
        self.stop(match found {
            Some(found @ Type::Container(..)) => {
                error.help(format!("declare the parameter as `{found}`"))
            }
            _ => error.label(self.cx.at, "declared here"),
        })
    }

    /// Replaces the rows of an argument's node.
    pub(super) fn write_back(
        &mut self,
        node: ir::Value,
        params: &[Type],
        changed: &[bool],
        at: Position,
    ) -> Eval<()> {
        let (value, which) = (
            self.read_node(node, Node::Value),
            self.read_node(node, Node::Type),
        );
        for (position, ty) in Type::copied(params)
            .into_iter()
            .enumerate()
            .filter(|(it, _)| changed[*it])
        {
            let object = self.argument_object(ty, at)?;
            self.require_fit(&object, ty)?;
            let value = Value::Object(object, value);
            let is_this = self
                .b()
                .compare_with(Comparison::Eq, which, position as i128);
            self.slots_by_case(is_this, |this, is_this| {
                if is_this {
                    this.put_rows(node, &value, ty)?;
                }
                Ok(ir::Values::new())
            })?;
        }
        Ok(())
    }
}
