//! A module as machine code: each unit from the cache or from a task, and the tables that join them.

use std::sync::atomic::{AtomicUsize, Ordering};

use cranelift_entity::EntityRef;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::Checked;
use super::passes::Body;
use super::task::{Product, Task};
use crate::backend::llvm::{sites_symbol, variable_symbol};
use crate::cache::{Cache, Digest};
use crate::diagnostics::{Diagnostic, Sources};
use crate::interface::{self, Variable};
use crate::ir::{self, Attachments, Global};
use crate::platform::Cpu;

pub struct Compiled {
    pub interface: interface::Module,
    /// Position-independent objects. Their entry points are global and hidden.
    pub objects: Vec<Vec<u8>>,
    /// The same code before it became objects, if an output needs that.
    pub bitcode: Vec<Vec<u8>>,
    /// Whether any of it has line tables.
    pub is_debug: bool,
    /// Whether the code calls the numerics library.
    pub uses_numerics: bool,
    /// The entries of the cache that hold the objects.
    pub keys: Vec<Digest>,
    /// The exports, and perhaps `<module>`, that were not all in the cache.
    pub recompiled: IndexSet<String>,
}

/// Hears how many units are done, and out of how many. An error stops the work.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) -> Result<(), Diagnostic> + Sync);

/// A unit's place in the module.
struct Member {
    name: String,
    owner: String,
    key: Digest,
    attachments: Attachments,
    is_new: bool,
}

/// `cpus` lists the levels to compile for, lowest first.
pub fn compile(
    checked: &Checked,
    cpus: &[Cpu],
    sources: &Sources,
    cache: &Cache,
    progress: Progress,
) -> Result<Compiled, Diagnostic> {
    let look_up = |body: Body| {
        let (name, owner) = (body.name.clone(), body.owner().to_owned());
        let (task, attachments) = Task::new(body, checked, cpus);
        let key = Digest::of(&task);
        let kept = cache.get::<Product>(key);
        let member = Member {
            name,
            owner,
            key,
            attachments,
            is_new: kept.is_none(),
        };
        (member, kept.ok_or(task))
    };
    let (members, found): (Vec<_>, Vec<_>) = checked.bodies().into_par_iter().map(look_up).unzip();

    let total = members.iter().filter(|member| member.is_new).count();
    let done = AtomicUsize::new(0);
    let run = |task: Task, key: Digest| {
        progress(done.load(Ordering::Relaxed), total)?;
        let product = task.run()?;
        cache.put(key, &product);
        done.fetch_add(1, Ordering::Relaxed);
        Ok(product)
    };
    let products = (found.into_par_iter().zip(&members).with_max_len(1))
        .map(|(found, member)| found.or_else(|task| run(task, member.key)))
        .collect::<Result<Vec<_>, Diagnostic>>()?;

    let mut interface = checked.with_entries(products.iter().map(|Product { entries, .. }| {
        let highest_usable = |level: usize| entries[level.min(entries.len() - 1)].clone();
        (0..cpus.len()).map(highest_usable).collect()
    }));
    attach_sites(&mut interface, &members, &products, sources);
    interface.variables = variables(checked, &members);
    let new = members.iter().filter(|member| member.is_new);
    Ok(Compiled {
        interface,
        uses_numerics: products.iter().any(|product| product.uses_numerics),
        is_debug: checked.is_debug(),
        bitcode: (products.iter().flat_map(|product| &product.bitcode))
            .map(|part| part.to_vec())
            .collect(),
        objects: (products.into_iter().flat_map(|product| product.objects))
            .map(|object| object.into_vec())
            .collect(),
        keys: members.iter().map(|member| member.key).collect(),
        recompiled: new.map(|member| member.owner.clone()).collect(),
    })
}

/// Lines are looked up now, so they are right for code that was compiled before an edit moved it.
fn attach_sites(
    interface: &mut interface::Module,
    members: &[Member],
    products: &[Product],
    sources: &Sources,
) {
    let mut sites = IndexSet::new();
    for (member, product) in members.iter().zip(products) {
        let position = |site| (sites.insert_full(located(site, &member.attachments, sources))).0;
        let positions = product.sites.iter().map(position).collect();
        (interface.site_maps).push((sites_symbol(&member.name), positions));
    }
    interface.sites = sites.into_iter().collect();
}

pub(super) fn located(
    site: &ir::Site,
    attachments: &Attachments,
    sources: &Sources,
) -> interface::Site {
    let frames = site.frames.iter().map(|frame| {
        let span = attachments.place(frame.span);
        interface::Frame {
            file: sources.name(span.file).to_owned(),
            line: sources.line(span),
            function: frame.function.to_string(),
        }
    });
    interface::Site {
        frames: frames.collect(),
        exception: site.exception.clone(),
        text: site.text.to_vec(),
    }
}

fn variables(checked: &Checked, members: &[Member]) -> Vec<Variable> {
    let unnamed = checked.program.variables.values().map(|ty| Variable {
        slots: ty.slots(),
        symbols: Vec::new(),
    });
    let mut variables = Vec::from_iter(unnamed);
    for member in members {
        for (own, variable) in member.attachments.variables.iter().enumerate() {
            let symbol = variable_symbol(&member.name, Global::new(own));
            variables[variable.index()].symbols.push(symbol);
        }
    }
    variables.retain(|variable| !variable.symbols.is_empty());
    variables
}
