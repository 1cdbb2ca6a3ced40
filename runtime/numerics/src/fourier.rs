//! Discrete Fourier transforms along the middle one of three axes. A *lane* is a line along it.

use std::cell::RefCell;
use std::slice;
use std::sync::Arc;

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection, FftPlanner};

use crate::matrix::{Number, filled, find_room};
use faer::traits::ext::ComplexFieldExt;

/// Lanes that lie side by side are moved this many at a time, to use whole lines of the cache.
const BATCH: usize = 8;

/// An array in C order, whose strides are therefore not read.
#[repr(C)]
pub struct Lanes<T> {
    data: *mut T,
    shape: [usize; 3],
}

/// Each lane of the source is scaled, and cut or padded with zeros to the length that is needed.
pub struct Job<'a, T, S> {
    target: &'a mut [T],
    source: &'a [S],
    /// Those of a lane of the target, and of the source.
    lengths: [usize; 2],
    /// How many lanes lie side by side.
    width: usize,
    points: usize,
    scale: f64,
}

impl<T: Number, S: Number> Job<'_, T, S> {
    /// Nothing if the target is empty.
    ///
    /// # Safety
    /// Both arrays describe their memory truly, and nothing else reaches that of the target.
    pub unsafe fn new(
        target: &Lanes<T>,
        source: &Lanes<S>,
        points: usize,
        scale: f64,
    ) -> Option<Self> {
        let [written, read] = [target.shape, source.shape].map(|shape| shape.iter().product());
        // SAFETY: the caller vouches for the memory. An empty array's pointer may be null.
        (written > 0).then(|| unsafe {
            Self {
                target: slice::from_raw_parts_mut(target.data, written),
                source: if read == 0 {
                    &[]
                } else {
                    slice::from_raw_parts(source.data, read)
                },
                lengths: [target.shape[1], source.shape[1]],
                width: target.shape[2],
                points,
                scale,
            }
        })
    }

    /// `transform` takes a lane of `needed` items, which it may spoil, and fills one of the target.
    fn run(self, needed: usize, mut transform: impl FnMut(&mut [S], &mut [T])) -> Option<()> {
        let Self {
            lengths: [length, given],
            width,
            scale,
            ..
        } = self;
        let (batch, kept) = (BATCH.min(width), given.min(needed));
        let mut inputs = Vec::new();
        inputs.try_reserve_exact(batch * needed).ok()?;
        let mut outputs = filled(if width > 1 { batch * length } else { 0 }, T::zero())?;
        for (index, target) in self.target.chunks_exact_mut(length * width).enumerate() {
            let source = &self.source[index * given * width..][..kept * width];
            if width == 1 {
                inputs.clear();
                inputs.extend(source.iter().map(|x| x.mul_real(scale)));
                inputs.resize(needed, S::zero());
                transform(&mut inputs, target);
                continue;
            }
            inputs.resize(batch * needed, S::zero());
            for first in (0..width).step_by(batch) {
                let lanes = first..width.min(first + batch);
                for (i, row) in source.chunks_exact(width).enumerate() {
                    for (lane, x) in row[lanes.clone()].iter().enumerate() {
                        inputs[lane * needed + i] = x.mul_real(scale);
                    }
                }
                let pairs = inputs
                    .chunks_exact_mut(needed)
                    .zip(outputs.chunks_exact_mut(length));
                for (input, output) in pairs.take(lanes.len()) {
                    input[kept..].fill(S::zero());
                    transform(input, output);
                }
                for (i, row) in target.chunks_exact_mut(width).enumerate() {
                    for (lane, x) in row[lanes.clone()].iter_mut().enumerate() {
                        *x = outputs[lane * length + i];
                    }
                }
            }
        }
        Some(())
    }
}

/// The plans that a thread has used last, with their numbers of points. The latest is last.
struct Plans<P: ?Sized>(RefCell<Vec<(usize, Arc<P>)>>);

impl<P: ?Sized> Plans<P> {
    const MOST: usize = 32;
    /// Beyond this many points in all, only the latest plan is kept.
    const MOST_POINTS: usize = 1 << 22;
    /// More than a plan takes for each point while it is made, even for a large prime.
    const BYTES: usize = 256;

    const fn new() -> Self {
        Self(RefCell::new(Vec::new()))
    }

    fn get(&self, points: usize, make: impl FnOnce() -> Arc<P>) -> Option<Arc<P>> {
        let mut plans = self.0.borrow_mut();
        let plan = match plans.iter().rposition(|(own, _)| *own == points) {
            Some(place) => plans.remove(place).1,
            None => {
                let total = |plans: &[(usize, _)]| plans.iter().map(|(own, _)| own).sum::<usize>();
                while !plans.is_empty()
                    && (plans.len() == Self::MOST || total(&plans) + points > Self::MOST_POINTS)
                {
                    plans.remove(0);
                }
                find_room(points.checked_mul(Self::BYTES)?)?;
                make()
            }
        };
        plans.push((points, plan.clone()));
        Some(plan)
    }
}

// A planner would keep every plan for ever, so each is made by a new one.
thread_local! {
    static COMPLEX: [Plans<dyn Fft<f64>>; 2] = const { [Plans::new(), Plans::new()] };
    static FROM_REAL: Plans<dyn RealToComplex<f64>> = const { Plans::new() };
    static TO_REAL: Plans<dyn ComplexToReal<f64>> = const { Plans::new() };
}

pub fn forward(job: Job<Complex64, Complex64>) -> Option<()> {
    complex(job, FftDirection::Forward)
}

pub fn backward(job: Job<Complex64, Complex64>) -> Option<()> {
    complex(job, FftDirection::Inverse)
}

fn complex(job: Job<Complex64, Complex64>, direction: FftDirection) -> Option<()> {
    let points = job.points;
    let make = || FftPlanner::new().plan_fft(points, direction);
    let plan = COMPLEX
        .try_with(|plans| plans[direction as usize].get(points, make))
        .ok()??;
    let mut scratch = filled(plan.get_outofplace_scratch_len(), Complex64::ZERO)?;
    job.run(points, |input, output| {
        plan.process_outofplace_with_scratch(input, output, &mut scratch);
    })
}

/// The target's lanes may hold the negative frequencies too.
pub fn from_real(job: Job<Complex64, f64>) -> Option<()> {
    let points = job.points;
    let make = || RealFftPlanner::new().plan_fft_forward(points);
    let plan = FROM_REAL.try_with(|plans| plans.get(points, make)).ok()??;
    let mut scratch = filled(plan.get_scratch_len(), Complex64::ZERO)?;
    job.run(points, |input, output| {
        let (half, rest) = output.split_at_mut(points / 2 + 1);
        // It fails only for slices of other lengths.
        let _ = plan.process_with_scratch(input, half, &mut scratch);
        for (negative, positive) in rest.iter_mut().rev().zip(&half[1..]) {
            *negative = positive.conj();
        }
    })
}

pub fn to_real(job: Job<f64, Complex64>) -> Option<()> {
    let points = job.points;
    let make = || RealFftPlanner::new().plan_fft_inverse(points);
    let plan = TO_REAL.try_with(|plans| plans.get(points, make)).ok()??;
    let mut scratch = filled(plan.get_scratch_len(), Complex64::ZERO)?;
    job.run(points / 2 + 1, |input, output| {
        // It reports imaginary parts that no real signal has, after it has dropped them as NumPy does.
        let _ = plan.process_with_scratch(input, output, &mut scratch);
    })
}
