//! The types of objects, which follow from everything that is stored in them.
//!
//! Each *place* that makes objects has a type, and a type has a form for each field. A store widens
//! that form, and two types become one where a value of the first flows into a form of the second.
//! Code that was built before such a change is wrong, so the whole program is specialised again,
//! in *rounds*, until one changes nothing. In
//!
//! ```python
//! xs = []
//! for x in a:
//!     xs.append(xs[-1] + x if xs else x)
//! ```
//!
//! the first round finds `xs[-1]` unreachable, as nothing has been stored, and the second types it.

use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::Defined;
use super::conflict::Conflict;
use super::crossing::Position;
use super::form::Form;
use super::instance::Key;
use super::value::{Callee, Static, Tag};
use crate::diagnostics::Span;
use crate::hir::{self, Local, Name};
use crate::ir::{Field, FieldId, Row, Ty};
use crate::types::{self, ErrorClass};

/// Starts the names of the fields in which a generator holds the parts of its closure.
pub const HELD: &str = "held ";

/// A field with more parts than this is growing without end.
const LARGEST_FIELD: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sort {
    List,
    /// What the prelude builds containers from, or a variable that closures share.
    Rows,
    Instance(Defined),
    Generator(Callee),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Object {
    pub sort: Sort,
    pub ty: TypeId,
}

#[derive(PartialEq, Eq, Hash)]
pub enum Place {
    /// What a handler has of an exception's payload, before it knows the type.
    Payload,
    /// An expression, by the calls that lead to it and its positions in unrolled loops.
    Code {
        instance: Option<Rc<Key>>,
        params: Vec<Ty>,
        calls: Vec<Span>,
        positions: Vec<usize>,
        sort: Sort,
    },
    /// Wherever a class of the user's is called with such arguments.
    Constructor {
        class: Defined,
        arguments: Vec<(String, Vec<Ty>)>,
        is_loading: bool,
    },
    /// The instances of an exported class.
    Handles(Defined),
    /// What an entry point [copies in](super::copies), and the nodes and rows that it does that with.
    Argument(types::Type, Position),
    Nodes,
    Rows(types::Type, Option<Position>),
}

#[derive(Default)]
struct Type {
    merged_into: Option<TypeId>,
    /// The instance that has its place, and the user's expression there.
    maker: Option<Rc<Key>>,
    made_at: Option<Span>,
    /// With the place of the first store.
    fields: IndexMap<Name, (Form, Span)>,
    /// False for a list that can stay a compound of its items.
    is_real: bool,
    /// For a long list, whether something needs its length at build time.
    is_unrolled: bool,
}

/// What becomes of the int in a display such as `{"steps": 10, "dt": 0.1}`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Ints {
    #[default]
    NotMet,
    /// It is a float in an ordinary dict.
    Blended,
    /// Each key has a type of its own, and there can be no others.
    Kept,
}

#[derive(Default)]
pub struct Heap {
    pub ints: Ints,
    types: PrimaryMap<TypeId, Type>,
    places: FxHashMap<Place, TypeId>,
    fields: IndexSet<(TypeId, Name)>,
    /// The variables that closures share with their function.
    shared: FxHashSet<(*const hir::Function, Local)>,
    /// The built-in exceptions whose `args` some handler reads.
    with_payloads: FxHashSet<ErrorClass>,
    /// Whether this round has learnt something.
    has_grown: bool,
    /// Whether that changes how lists or closures are held, which no widening can follow.
    is_reshaped: bool,
}

/// Whether a field would hold numbers beside other things, or strings beside other things.
fn is_mixed(form: &Form) -> bool {
    let is_absent = |form: &&Form| matches!(form, Form::Static(Static::None | Static::Unbound));
    let present = form.variants().iter().filter(|form| !is_absent(form));
    let mut kinds = present.map(|form| (form.scalar().is_some(), form.is_str()));
    kinds
        .next()
        .is_some_and(|first| kinds.any(|it| it != first))
}

/// The form of a field that holds both, if one can.
fn in_one_field(a: &Form, b: &Form) -> Option<Form> {
    a.join(b)
        .filter(|joined| !is_mixed(joined) && joined.size() <= LARGEST_FIELD)
}

impl Heap {
    /// Whether the values of a display with constant keys go in one field.
    pub fn can_share(&mut self, forms: &[Form]) -> bool {
        let join = |field: Form, form| in_one_field(&field, form);
        let Some(field) = forms.iter().try_fold(Form::Static(Static::None), join) else {
            return false;
        };
        let has_int =
            |form: &Form| form.holds(&|it| it.scalar() == Some(crate::types::Scalar::INT));
        if has_int(&field) || !forms.iter().any(has_int) {
            return true;
        }
        if self.ints == Ints::NotMet {
            self.ints = Ints::Blended;
        }
        self.ints == Ints::Blended
    }

    /// Says whether another is needed.
    pub fn end_round(&mut self) -> bool {
        let is_outdated =
            |part: &Form| matches!(part, Form::Compound(Tag::List(_) | Tag::Function(_), _));
        if self.is_reshaped {
            for ty in self.types.values_mut() {
                (ty.fields)
                    .retain(|name, (form, _)| !name.starts_with(HELD) && !form.holds(&is_outdated));
            }
        }
        std::mem::take(&mut self.has_grown) | std::mem::take(&mut self.is_reshaped)
    }

    pub fn at(&mut self, place: Place) -> TypeId {
        let (maker, made_at) = match &place {
            Place::Code {
                instance, calls, ..
            } => (instance.clone(), calls.last().copied()),
            _ => (None, None),
        };
        let new = || {
            self.types.push(Type {
                maker,
                made_at,
                ..Type::default()
            })
        };
        let ty = *self.places.entry(place).or_insert_with(new);
        self.root(ty)
    }

    pub fn root(&self, mut ty: TypeId) -> TypeId {
        while let Some(merged) = self.types[ty].merged_into {
            ty = merged;
        }
        ty
    }

    fn of(&self, ty: TypeId) -> &Type {
        &self.types[self.root(ty)]
    }

    fn raise(&mut self, ty: TypeId, flag: fn(&mut Type) -> &mut bool) {
        let root = self.root(ty);
        self.is_reshaped |= !std::mem::replace(flag(&mut self.types[root]), true);
    }

    pub fn maker(&self, ty: TypeId) -> Option<&Key> {
        self.of(ty).maker.as_deref()
    }

    pub fn made_at(&self, ty: TypeId) -> Option<Span> {
        self.of(ty).made_at
    }

    pub fn is_real(&self, list: TypeId) -> bool {
        self.of(list).is_real
    }

    pub fn make_real(&mut self, list: TypeId) {
        self.raise(list, |ty| &mut ty.is_real);
    }

    pub fn is_unrolled(&self, list: TypeId) -> bool {
        self.of(list).is_unrolled
    }

    pub fn unroll(&mut self, list: TypeId) {
        self.raise(list, |ty| &mut ty.is_unrolled);
    }

    pub fn is_shared(&self, code: &Rc<hir::Function>, local: Local) -> bool {
        code.rebinds.contains(&local) || self.shared.contains(&(Rc::as_ptr(code), local))
    }

    pub fn share(&mut self, code: &Rc<hir::Function>, local: Local) {
        self.is_reshaped |= self.shared.insert((Rc::as_ptr(code), local));
    }

    pub fn has_payloads(&self, class: &ErrorClass) -> bool {
        self.with_payloads.contains(class)
    }

    pub fn give_payloads(&mut self, class: &ErrorClass) {
        self.has_grown |= self.with_payloads.insert(class.clone());
    }

    pub fn names(&self, ty: TypeId) -> Vec<Name> {
        self.of(ty).fields.keys().cloned().collect()
    }

    pub fn form(&self, ty: TypeId, name: &str) -> Option<&Form> {
        self.of(ty).fields.get(name).map(|(form, _)| form)
    }

    pub fn row(&self, ty: TypeId) -> Row {
        let forms = self.of(ty).fields.values();
        forms.flat_map(|(form, _)| form.slots()).collect()
    }

    pub fn field_id(&mut self, ty: TypeId, name: Name) -> FieldId {
        FieldId::new(self.fields.insert_full((self.root(ty), name)).0)
    }

    /// Where the slots of a field are.
    pub fn slots(&mut self, ty: TypeId, name: &Name) -> Vec<Field> {
        let id = self.field_id(ty, name.clone());
        let (row, fields) = (self.row(ty), &self.of(ty).fields);
        let earlier = fields.iter().take_while(|(other, _)| *other != name);
        let start: usize = earlier.map(|(_, (form, _))| form.slots().len()).sum();
        let slots = start..start + self.form(ty, name).map_or(0, |form| form.slots().len());
        let field = |slot| Field {
            id,
            row: row.clone(),
            slot,
        };
        slots.map(field).collect()
    }

    /// The type whose field this is.
    pub fn owner(&self, field: FieldId) -> TypeId {
        self.root(self.fields[field.index()].0)
    }

    /// Makes room in a field for the values of a form.
    pub fn widen(&mut self, ty: TypeId, name: &Name, form: Form, span: Span) {
        let root = self.root(ty);
        let Some((old, first)) = self.types[root].fields.get(name).cloned() else {
            self.types[root].fields.insert(name.clone(), (form, span));
            self.has_grown = true;
            return;
        };
        let joined = in_one_field(&old, &form).unwrap_or_else(|| {
            Form::Conflict(Conflict::in_field([
                (old.clone(), first),
                (form.clone(), span),
            ]))
        });
        let is_absent = matches!(old, Form::Static(Static::None | Static::Unbound));
        self.has_grown |= joined != old;
        self.types[root].fields[name] = (joined.clone(), if is_absent { span } else { first });
        self.connect(&old, &joined);
        self.connect(&form, &joined);
    }

    /// Notes that the values of one form flow into another, which holds them.
    pub fn connect(&mut self, from: &Form, to: &Form) {
        for source in from.variants() {
            let Some(target) = to.variants().iter().find(|it| it.is_like(source)) else {
                continue;
            };
            if let (Some(a), Some(b)) = (source.object(), target.object()) {
                self.unify(a.ty, b.ty);
            }
            match (source, target) {
                (Form::Compound(Tag::List(list), _), Form::Object(_)) => self.make_real(*list),
                (Form::Compound(_, a), Form::Compound(_, b)) => {
                    a.iter().zip(b).for_each(|(a, b)| self.connect(a, b));
                }
                _ => {}
            }
        }
    }

    /// The older type stays, so that the keys of instances soon stop changing.
    pub fn unify(&mut self, a: TypeId, b: TypeId) {
        let (a, b) = (self.root(a), self.root(b));
        if a == b {
            return;
        }
        let (kept, merged) = (a.min(b), std::mem::take(&mut self.types[a.max(b)]));
        self.types[a.max(b)].merged_into = Some(kept);
        let own = &mut self.types[kept];
        self.has_grown |= own.is_real || !own.fields.is_empty() || !merged.fields.is_empty();
        own.is_unrolled |= merged.is_unrolled;
        if merged.is_real {
            self.make_real(kept);
        }
        for (name, (form, span)) in merged.fields {
            self.widen(kept, &name, form, span);
        }
    }

    /// The forms of the fields of the objects that a value of this form can reach.
    pub fn contents(&self, form: &Form) -> impl Iterator<Item = &Form> {
        let fields = self
            .reached(form)
            .into_iter()
            .flat_map(|ty| self.of(ty).fields.values());
        fields.map(|(form, _)| form)
    }

    /// The types of the objects that a value of this form can reach.
    pub fn reached(&self, form: &Form) -> IndexSet<TypeId> {
        let (mut found, mut pending) = (IndexSet::new(), vec![form]);
        while let Some(form) = pending.pop() {
            pending.extend(form.parts());
            if let Form::Object(object) = form
                && found.insert(self.root(object.ty))
            {
                pending.extend(self.of(object.ty).fields.values().map(|(form, _)| form));
            }
        }
        found
    }
}
