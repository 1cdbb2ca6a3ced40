//! One launch: its grid, its arguments and its error record.

use std::collections::btree_map::Entry;
use std::slice;

use crate::device::{Address, Argument, Class, Device, Error, Grid, Loaded, Outcome};
use crate::kernel::{Kernel, Role};
use crate::operands::{Array, Copies, overlap};

/// Along one axis. The compiler relies on it.
const MOST_ITEMS: usize = (1 << 32) - 1;

/// For a ufunc. Beyond these, each work item takes several elements.
const USUAL_GROUP: usize = 256;
const MOST_GROUPS: usize = 1 << 16;

enum Operand<'a> {
    Number(Argument),
    Array(Array<'a>),
}

pub struct Launch<'a> {
    kernel: &'static Kernel,
    /// None for a ufunc.
    grid: Option<Grid>,
    operands: Vec<Operand<'a>>,
}

impl<'a> Launch<'a> {
    /// # Safety
    /// The slots are as for `pycc_launch`, and they and their arrays outlast the result.
    pub unsafe fn new(kernel: &'static Kernel, mut slots: *const u64) -> Outcome<Self> {
        // SAFETY: the caller vouches for the slots, which are taken in order.
        let mut take = |count: usize| unsafe {
            let taken: &[i64] = slice::from_raw_parts(slots.cast(), count);
            slots = slots.add(count);
            taken
        };
        let sizes = take(if kernel.is_elementwise == 0 { 6 } else { 0 });
        if let Some(wrong) = sizes.iter().find(|&&it| it < 1) {
            let text = format!(
                "{}: the launch sizes must be positive, not {wrong}",
                kernel.name()
            );
            return Err(Error(Class::Value, text));
        }
        let axes = |first: usize| [0, 1, 2].map(|axis| sizes[first + axis] as usize);
        let grid = (!sizes.is_empty()).then(|| Grid {
            groups: axes(0),
            group_size: axes(3),
        });
        let operands = kernel
            .parameters
            .iter()
            .map(|it| match (it.role, it.size.into()) {
                (Role::Number, size) => Operand::Number(Argument {
                    word: take(1)[0] as u64,
                    size,
                }),
                (role, size) => Operand::Array(Array {
                    data: take(2)[1] as usize,
                    shape: take(it.rank.into()),
                    strides: take(it.rank.into()),
                    size,
                    is_written: role == Role::Written,
                }),
            });
        let operands = operands.collect();
        Ok(Self {
            kernel,
            grid,
            operands,
        })
    }

    fn arrays(&self) -> Vec<&Array<'a>> {
        let arrays = self.operands.iter().filter_map(|it| match it {
            Operand::Number(_) => None,
            Operand::Array(array) => Some(array),
        });
        arrays.collect()
    }

    fn check(&self, grid: &Grid, loaded: &Loaded) -> Outcome<()> {
        let product =
            |sizes: &[usize]| sizes.iter().fold(1usize, |all, &it| all.saturating_mul(it));
        let at_most = |what: &str, axis: &str, asked: usize, most: usize| {
            (asked <= most).then_some(()).ok_or_else(|| {
                let name = self.kernel.name();
                let text = format!(
                    "{name}: the launch has {asked} {what}{axis}, and this device allows {most}"
                );
                Error(Class::Value, text)
            })
        };
        at_most(
            "work items in a group",
            "",
            product(&grid.group_size),
            loaded.most_items,
        )?;
        for (k, axis) in [" along axis 0", " along axis 1", " along axis 2"]
            .into_iter()
            .enumerate()
        {
            let (groups, size) = (grid.groups[k], grid.group_size[k]);
            at_most(
                "work items in a group",
                axis,
                size,
                loaded.largest.group_size[k],
            )?;
            at_most("groups", axis, groups, loaded.largest.groups[k])?;
            at_most("work items", axis, product(&[groups, size]), MOST_ITEMS)?;
        }
        Ok(())
    }

    /// NumPy reduces by passing a ufunc's output as an input. Then one work item does it all.
    fn elementwise_grid(&self, loaded: &Loaded) -> Grid {
        let (arrays, mut groups, mut size) = (self.arrays(), 1, 1);
        let walk = |it: &Array| (it.data, it.strides[0], it.size);
        let disturbs = |output: &Array, other: &Array| {
            output.strides[0] == 0
                || overlap(&output.extent(), &other.extent()) && walk(output) != walk(other)
        };
        let mut outputs = arrays.iter().filter(|it| it.is_written);
        if !outputs.any(|output| arrays.iter().any(|other| disturbs(output, other))) {
            size = USUAL_GROUP
                .min(loaded.most_items)
                .min(loaded.largest.group_size[0])
                .max(1);
            groups = (arrays[0].shape[0] as usize)
                .div_ceil(size)
                .clamp(1, MOST_GROUPS);
        }
        Grid {
            groups: [groups, 1, 1],
            group_size: [size, 1, 1],
        }
    }

    /// An empty array gets the buffer of the error record.
    fn arguments(&self, copies: &Copies, record: Address) -> Outcome<Vec<Argument>> {
        let whole = |word: u64| Argument { word, size: 8 };
        let mut arguments = vec![whole(copies.driver.locate(record)?[0])];
        for operand in &self.operands {
            match operand {
                Operand::Number(number) => arguments.push(*number),
                Operand::Array(array) => {
                    let place = copies
                        .driver
                        .locate(copies.address(array).unwrap_or(record))?;
                    let axes = array.shape.iter().chain(array.strides).map(|&it| it as u64);
                    arguments.extend(place.into_iter().chain(axes).map(whole));
                }
            }
        }
        Ok(arguments)
    }

    /// Gives the error record, if a work item has failed.
    pub fn run(&self, Device { driver, kernels }: &mut Device) -> Outcome<Option<Vec<u64>>> {
        let (kernel, arrays) = (self.kernel, self.arrays());
        let mut bytes = vec![0; 8 * kernel.error_words];
        // SAFETY: `new` was promised the arrays, and the record is allocated with its size.
        unsafe {
            let (loaded, record) = match kernels.entry(kernel) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(place) => {
                    let (loaded, record) = (driver.load(kernel)?, driver.allocate(bytes.len())?);
                    driver.write(record, &bytes)?;
                    *place.insert((loaded, record))
                }
            };
            let grid = self.grid.unwrap_or_else(|| self.elementwise_grid(&loaded));
            self.check(&grid, &loaded)?;
            let copies = Copies::new(&mut **driver, &arrays)?;
            (copies.driver).run(&loaded, &grid, &self.arguments(&copies, record)?)?;
            if kernel.can_fail() {
                copies.driver.read(record, &mut bytes)?;
            }
            let words =
                Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| u64::from_ne_bytes(it)));
            if words[0] != 0 {
                copies.driver.write(record, &[0; 8])?;
            }
            arrays.iter().try_for_each(|it| copies.return_changes(it))?;
            Ok(Some(words).filter(|it| it[0] != 0))
        }
    }
}
