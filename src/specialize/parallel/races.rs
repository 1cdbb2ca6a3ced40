//! Whether the iterations of a loop keep out of each other's elements.

use indexmap::IndexMap;

use super::rehearsal::{Certainty, Nature, Rehearsal, Touch, Window};
use crate::diagnostics::Span;
use crate::ir::{FieldId, Polynomial};

/// The iterations that are sampled. The later ones show only that a remainder comes round again.
const NEIGHBOURS: [i128; 3] = [0, 1, 2];
const FURTHER: [i128; 4] = [3, 4, 8, 120];

/// Two iterations that touch one element.
pub struct Race {
    pub memory: Polynomial,
    pub write: Span,
    /// Where the other iteration reads it, unless that writes it too.
    pub read: Option<Span>,
    pub is_sure: bool,
}

/// What the iterations of a loop do to memory.
pub struct Traffic<'a> {
    pub rehearsal: Rehearsal<'a>,
    /// Those of the general iteration.
    touches: Vec<Touch>,
    counter: Polynomial,
    pub races: Vec<Race>,
}

impl<'a> Traffic<'a> {
    pub fn new(mut rehearsal: Rehearsal<'a>) -> Self {
        let (touches, counter) = rehearsal.general();
        let mut traffic = Self {
            rehearsal,
            touches,
            counter,
            races: Vec::new(),
        };
        if traffic.touches.iter().any(|it| it.writes) {
            traffic.find_races();
        }
        traffic
    }

    fn find_races(&mut self) {
        let mut visits = IndexMap::<Window, Vec<(i128, Touch)>>::new();
        let is_cyclic = |it: &Touch| it.writes && self.nature(it) == Nature::Computed;
        let further = FURTHER
            .iter()
            .filter(|_| self.touches.iter().any(is_cyclic));
        for position in Vec::from_iter(NEIGHBOURS.iter().chain(further).copied()) {
            for touch in self.rehearsal.sample(position) {
                if touch.field.is_none() && touch.certainty != Certainty::Unlikely {
                    let visitors = visits.entry(touch.element.clone()).or_default();
                    visitors.push((position, touch));
                }
            }
        }
        for visitors in visits.values() {
            let writes = visitors.iter().filter(|(_, it)| it.writes);
            let pairs = writes.flat_map(|write| visitors.iter().map(move |other| (write, other)));
            let races = pairs.filter_map(|((a, write), (b, other))| {
                let is_sure = write.certainty.max(other.certainty) == Certainty::Sure;
                let is_near = NEIGHBOURS.contains(a.max(b)) || write.span == other.span;
                // Such as raising a flag.
                let is_harmless = write.constant.is_some() && write.constant == other.constant;
                (a != b && is_near && (is_sure || !is_harmless)).then(|| Race {
                    memory: write.element.memory.clone(),
                    write: write.span,
                    read: (!other.writes).then_some(other.span),
                    is_sure,
                })
            });
            (self.races).extend(races.max_by_key(|race| (race.is_sure, race.read.is_none())));
        }
    }

    fn nature(&self, touch: &Touch) -> Nature {
        let natures = touch
            .element
            .index
            .iter()
            .map(|it| self.rehearsal.nature(it));
        natures.max().unwrap_or(Nature::Fixed)
    }

    fn of_array(&self, memory: &Polynomial) -> impl Iterator<Item = &Touch> + Clone {
        (self.touches.iter()).filter(move |it| it.field.is_none() && it.element.memory == *memory)
    }

    pub fn may_write(&self, memory: &Polynomial) -> bool {
        !self.rehearsal.is_complete || self.of_array(memory).any(|it| it.writes)
    }

    /// Whether adding to copies of an array, and then adding those, gives the same.
    pub fn can_be_regrouped(&self, memory: &Polynomial) -> bool {
        self.of_array(memory).all(|it| !it.truncates)
    }

    /// Whether each iteration uses the same few elements, as if they were variables.
    pub fn is_used_as_variables(&self, memory: &Polynomial) -> bool {
        self.of_array(memory)
            .all(|it| self.nature(it) == Nature::Fixed)
    }

    /// Whether each iteration is shown to keep to its own part of an array.
    pub fn is_divided(&self, memory: &Polynomial) -> bool {
        self.races.iter().all(|it| it.memory != *memory) && self.divide(self.of_array(memory))
    }

    /// The same for a field of objects. A counted one is safe only if nothing reads it.
    pub fn is_field_divided(&self, field: FieldId, is_counted: bool) -> bool {
        let touches = Vec::from_iter(self.touches.iter().filter(|it| it.field == Some(field)));
        let is_alike = |it: &&Touch| it.element.index == touches[0].element.index;
        let is_own_row = |it: &&Touch| it.writes && it.element.index.last() == Some(&self.counter);
        self.rehearsal.is_complete
            && touches.iter().all(is_alike)
            && self.divide(touches.iter().copied())
            && (!is_counted || touches.iter().all(is_own_row))
    }

    /// Where an element that the data choose is read and then written, as a histogram's bins are.
    pub fn scattered_updates(&self) -> impl Iterator<Item = (&Polynomial, Span)> {
        let updates = self.touches.iter().filter(|touch| {
            let (index, nature) = (&touch.element.index, |it| self.rehearsal.nature(it));
            let has_steps = |position| {
                let mut symbols = self.rehearsal.symbols_in(position).into_iter();
                symbols.any(|it| it.nature == Nature::Step)
            };
            touch.updates
                && nature(&touch.element.memory) == Nature::Fixed
                && index
                    .iter()
                    .any(|it| nature(it) == Nature::Loaded && !has_steps(it))
                && index.iter().all(|it| self.own_start(it).is_none())
        });
        updates.map(|it| (&it.element.memory, it.span))
    }

    fn divide<'t>(&self, touches: impl Iterator<Item = &'t Touch> + Clone) -> bool {
        let rank = touches.clone().map(|it| it.element.index.len()).min();
        (0..rank.unwrap_or(0)).any(|axis| {
            let starts = touches
                .clone()
                .map(|it| self.own_start(&it.element.index[axis]));
            starts.collect::<Option<Vec<_>>>().is_some_and(|starts| {
                let apart = |it: &Polynomial| it.clone().plus(-1, &starts[0])?.as_constant();
                starts.iter().all(|it| apart(it).is_some())
            })
        })
    }

    /// The first position of `i * n + j`, if those of each iteration end before the next one's start.
    fn own_start(&self, position: &Polynomial) -> Option<Polynomial> {
        let about = |symbol| self.rehearsal.about(symbol);
        (self.rehearsal.nature(position) == Nature::Own).then_some(())?;
        let with = |own: Option<i128>, of: &Polynomial, step: &dyn Fn(_) -> _| {
            of.substituted(|symbol| match about(symbol).nature {
                Nature::Own => own.map(Polynomial::constant),
                Nature::Step => step(symbol),
                _ => None,
            })
        };
        let (first, last) = (|_| Some(Polynomial::default()), |it| about(it).last.clone());
        let size = position.with_positive_terms();
        let room = with(Some(1), &size, &first)?.plus(-1, &with(Some(0), &size, &last)?)?;
        let has_steps = self
            .rehearsal
            .symbols_in(position)
            .iter()
            .any(|it| it.nature == Nature::Step);
        (!has_steps || room.as_constant()? > 0).then(|| with(None, position, &first))?
    }
}
