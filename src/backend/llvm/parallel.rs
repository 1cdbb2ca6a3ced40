//! A parallel loop: its body is a function of its own, which the runtime calls for each chunk.
//!
//! That function is `i32 (context, captures, chunk)`. The *captures* are a row of slots with the
//! fields of the values that it uses from outside, other than the constant ones.

use indexmap::IndexSet;
use inkwell::values::{BasicValue, FunctionValue};

use super::code::Operand;
use super::function::Emitter;
use crate::ir::{Function, Inst, Value};

pub fn body_name(function: FunctionValue, looped: Inst) -> String {
    let name = function.get_name().to_string_lossy();
    format!("{name}.chunk{}", looped.as_u32())
}

fn captures(f: &Function, looped: Inst) -> Vec<Value> {
    let body = f.inside(looped);
    let regions = || body.iter().chain([&looped]).flat_map(|&it| &f[it].regions);
    let mut used = IndexSet::<Value>::from_iter(body.iter().flat_map(|&it| f[it].args.clone()));
    used.extend(regions().flat_map(|&region| f[region].end.values()));
    let results = body.iter().flat_map(|&inst| &f[inst].results);
    for value in results.chain(regions().flat_map(|&region| &f[region].params)) {
        used.swap_remove(value);
    }
    used.into_iter()
        .filter(|&it| f.bits(it).is_none())
        .collect()
}

impl<'c> Emitter<'_, 'c> {
    pub fn parallel(&mut self, inst: Inst) {
        let (f, code, data) = (self.f, self.code, &self.f[inst]);
        let values = captures(f, inst);
        let fields = self.fields(&values, &f.types(&values));
        let varying = Vec::from_iter(fields.iter().copied().filter(|it| !it.is_const()));
        let slots = code.local_slots(varying.len());
        self.write_slots(slots, &varying);

        let name = body_name(self.function, inst);
        let body = code.module.get_function(&name).expect("it is declared");
        let here = code.here();
        self.beside(body).chunk(inst, &values, &fields);
        code.enter(here);
        self.resume_lines(inst);

        let body = body.as_global_value().as_basic_value_enum();
        let args = [self.context, body, slots, self.scalar(data.args[1])];
        self.return_fuel();
        self.leave_on_error(inst, code.call("pycc_parallel", &args));
        self.fetch_fuel();
    }

    /// `fields` are those of `values` in the function that has the loop.
    fn chunk(mut self, inst: Inst, values: &[Value], fields: &[Operand<'c>]) {
        let (f, code, params) = (self.f, self.code, self.function.get_params());
        let mut positions = 0..;
        let own = |field: &Operand<'c>| match field.is_const() {
            true => *field,
            false => {
                let slot = code.slot(params[1], positions.next().unwrap_or(0));
                code.load(field.get_type(), slot)
            }
        };
        self.bind(values, &Vec::from_iter(fields.iter().map(own)));
        let body = f[inst].regions[0];
        self.bind(&f[body].params, &params[2..]);
        self.fetch_fuel();
        let end = code.label(&[]);
        self.labels.insert(inst, end.clone());
        self.region(body, None);
        code.arrive(&end);
        self.return_fuel();
        code.finish(code.int32(0));
    }
}
