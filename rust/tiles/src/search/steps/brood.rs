//! The children of a batch of nodes, and the passes of look-ups that cut them.
//!
//! A pass makes one look-up for each child that still fits, a tight one while there are any.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::probes::{PROBES, Probes};
use super::wiring::{Lanes, Lookups};

/// With fewer children left, a pass would wait for memory; so it takes all their look-ups at once.
const FEWEST_PROBES: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Child {
    /// The cell of the tile with each home.
    pub places: Lanes,
    /// The look-ups that cut it if they rise.
    pub tight: Lookups,
    /// The bit that each look-up stores if it falls.
    pub falling: Lookups,
    pub pending: Lookups,
    pub risen: Lookups,
    pub parent: u8,
    pub step: u8,
    /// Of the tile that moves.
    pub home: u8,
    pub blank: u8,
    pub is_outward: bool,
}

impl Child {
    #[inline(always)]
    fn fits(&self) -> bool {
        self.risen & self.tight == 0
    }
}

/// The look-ups of one pass, and whose they are.
struct Pass {
    children: [u8; PROBES],
    lookups: [u8; PROBES],
}

impl Pass {
    /// Puts the child's next look-up at `probe`, and says whether it wants one.
    #[inline(always)]
    fn offer(&mut self, probe: usize, index: u8, child: &mut Child) -> bool {
        let (pending, urgent) = (child.pending, child.pending & child.tight);
        let lookup = select_unpredictable(urgent != 0, urgent, pending).trailing_zeros();
        child.pending &= !1u32.wrapping_shl(lookup);
        (self.children[probe % PROBES], self.lookups[probe % PROBES]) = (index, lookup as u8);
        (pending != 0) & child.fits()
    }
}

pub struct Brood<'a> {
    probes: Probes<'a>,
    children: [Child; PROBES],
    listed: usize,
    pass: Pass,
    /// The length of the first pass.
    wanted: usize,
}

impl<'a> Brood<'a> {
    pub fn new(probes: Probes<'a>) -> Self {
        let pass = Pass { children: [0; _], lookups: [0; _] };
        Self { probes, children: [Child::default(); _], listed: 0, pass, wanted: 0 }
    }

    /// `make` writes a child for each of at most `PROBES` moves, and says whether it may fit.
    #[inline(always)]
    pub fn fill<M>(
        &mut self,
        moves: impl Iterator<Item = M>,
        make: impl Fn(M, &mut Child) -> bool,
    ) {
        let (mut listed, mut wanted) = (0, 0);
        for step in moves {
            let child = &mut self.children[listed % PROBES];
            let may_fit = make(step, child);
            wanted += usize::from(may_fit & self.pass.offer(wanted, listed as u8, child));
            listed += usize::from(may_fit & child.fits());
        }
        (self.listed, self.wanted) = (listed, wanted);
    }

    /// The children that fit, with all their look-ups made.
    #[inline(always)]
    pub fn survivors<S: Simd>(&mut self, simd: S) -> impl ExactSizeIterator<Item = &Child> {
        let mut count = self.wanted;
        while count > 0 {
            if count < FEWEST_PROBES {
                count = self.widen(count);
            }
            count = self.look_up(simd, count);
        }
        let (fitting, mut kept) = (&mut self.pass.children, 0);
        for (index, child) in self.children[..self.listed].iter().enumerate() {
            fitting[kept % PROBES] = index as u8;
            kept += usize::from(child.fits());
        }
        fitting[..kept].iter().map(|&index| &self.children[usize::from(index)])
    }

    /// Adds the other look-ups of a pass's children to it, and returns its new length.
    #[inline(always)]
    fn widen(&mut self, first: usize) -> usize {
        let mut count = first;
        for probe in 0..first {
            let index = self.pass.children[probe % PROBES];
            let child = &mut self.children[usize::from(index)];
            while count < PROBES && self.pass.offer(count, index, child) {
                count += 1;
            }
        }
        count
    }

    /// Makes a pass, puts the next in its place, and returns the length of that.
    #[inline(always)]
    fn look_up<S: Simd>(&mut self, simd: S, count: usize) -> usize {
        let Self { probes, children, pass, .. } = self;
        probes.fetch(simd, &pass.lookups[..count], |probe| {
            let child = &children[usize::from(pass.children[probe])];
            (child.blank, &child.places)
        });
        let mut next = 0;
        for probe in 0..count {
            let (index, lookup) = (pass.children[probe], u32::from(pass.lookups[probe]));
            let child = &mut children[usize::from(index)];
            let rises = (probes.read(probe) ^ child.falling.wrapping_shr(lookup)) & 1;
            child.risen |= rises.wrapping_shl(lookup);
            next += usize::from(pass.offer(next, index, child));
        }
        next
    }
}
