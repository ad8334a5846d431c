//! Breadth-first search over all orders at once, with no queue.
//!
//! Each node of the [`Graph`] has one bit for each order: whether it has been reached. In a layer,
//! a node takes in the shifted bits of its neighbours. Depths are written one bit-plane at a time,
//! into the memory that [`Encoder`] then turns into the table.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u64x4};
use mossa_core::memory::{Buffer, prefetch};
use mossa_core::{Error, Job, Result};

use super::encode::Encoder;
use super::graph::{Band, Edge, Graph};
use super::lanes::{self, Pair, Shifts, load, store};
use super::sets::{self, Rows};
use super::table::{TRAILER_ROOM, write_trailer};
use super::{Encoding, FACTORIAL, Kind, Spec};

/// Bands are few, since threads pay to meet between them, but none may hold up an interrupt.
const BANDS_A_THREAD: usize = 32;
const MOST_BAND_BYTES: usize = 1 << 20;

/// How far ahead rows are fetched.
const PREFETCHED_PAIRS: usize = 64;

/// The payload of a table's file.
pub fn build(spec: &Spec, level: Level, job: &Job) -> Result<Buffer<u8>> {
    for encoding in [spec.kind.encoding(), Encoding::Byte] {
        spec.admit(encoding, job)?;
        if let Some(payload) = build_as(spec, encoding, level, job)? {
            return Ok(payload);
        }
    }
    Err(Error::Table("this table would hold values above the limit of 255".into()))
}

/// `None` if some value does not fit the encoding.
fn build_as(
    spec: &Spec,
    encoding: Encoding,
    level: Level,
    job: &Job,
) -> Result<Option<Buffer<u8>>> {
    let (tiles, pairs) = (spec.tiles(), lanes::pairs(spec.tiles()));
    job.begin(format!("building a {tiles}-tile table"), None);
    let rows = Rows::shared(spec.grid, tiles, spec.kind, job)?;
    let shifts = Shifts::new(tiles, spec.grid.width - 1);
    let sets_per_band = (sets::count(spec.grid.cells(), tiles) / BANDS_A_THREAD / job.threads())
        .min(MOST_BAND_BYTES / size_of::<Pair>() / pairs)
        .clamp(1, 4096);
    let graph = Graph::new(spec, &rows, &shifts, sets_per_band, job)?;

    let row_count = graph.bands.last().map_or(0, |band| band.rows.end);
    job.begin(
        format!("building a {tiles}-tile table"),
        Some((row_count * FACTORIAL[tiles]) as u64),
    );
    let plane_row_bytes = encoding.bits() * pairs * size_of::<Pair>();
    let mut payload = Buffer::<u8>::committed(row_count * plane_row_bytes + TRAILER_ROOM, job)?;
    let planes = bytemuck::cast_slice_mut(&mut payload[..row_count * plane_row_bytes]);
    let histogram =
        Search { spec, encoding, graph: &graph, shifts: &shifts, pairs }.run(planes, level, job)?;

    let encoder = Encoder::new(spec, encoding);
    let Some(value_bytes) = encoder.run(&graph.bands, &mut payload, &histogram, level, job)? else {
        return Ok(None);
    };
    write_trailer(&mut payload, value_bytes, &histogram, encoding);
    Ok(Some(payload))
}

/// Cuts `items` into consecutive pieces.
pub fn pieces<T>(
    mut items: &mut [T],
    lengths: impl Iterator<Item = usize>,
) -> impl Iterator<Item = &mut [T]> {
    lengths
        .map(move |length| items.split_off_mut(..length).expect("the lengths add up to the whole"))
}

#[derive(Clone, Copy, Default)]
struct Activity {
    /// One more than the depth at which the node last gained an order; 0 before its first.
    news_at: u16,
    full: bool,
}

/// The orders reached at each node of one half.
struct Half {
    reached: Buffer<Pair>,
    activity: Vec<Activity>,
}

/// What one task may write.
struct Share<'a> {
    band: &'a Band,
    reached: &'a mut [Pair],
    activity: &'a mut [Activity],
    planes: &'a mut [Pair],
}

struct Search<'a> {
    spec: &'a Spec,
    encoding: Encoding,
    graph: &'a Graph,
    shifts: &'a Shifts,
    pairs: usize,
}

impl Search<'_> {
    /// Fills the planes, and returns how many entries there are at each depth.
    fn run(&self, planes: &mut [Pair], level: Level, job: &Job) -> Result<Vec<u64>> {
        let half = |size: usize| -> Result<Half> {
            Ok(Half {
                reached: Buffer::committed(size * self.pairs, job)?,
                activity: vec![Activity::default(); size],
            })
        };
        let (mut source, mut target) =
            (half(self.graph.half_sizes[0])?, half(self.graph.half_sizes[1])?);
        let goal_bit = lanes::bit_of(0);
        for &slot in &self.graph.goals {
            source.reached[slot * self.pairs][0][goal_bit / 8] = 1 << (goal_bit % 8);
            source.activity[slot].news_at = 1;
        }
        let mut histogram = vec![self.graph.goals.len() as u64];
        for depth in 1.. {
            let bands = &self.graph.bands;
            let nodes = || bands.iter().map(move |band| band.halves[depth % 2].len());
            let shares = bands
                .iter()
                .zip(pieces(&mut target.reached, nodes().map(|count| count * self.pairs)))
                .zip(pieces(&mut target.activity, nodes()))
                .zip(pieces(
                    planes,
                    bands.iter().map(|band| band.rows.len() * self.encoding.bits() * self.pairs),
                ))
                .map(|(((band, reached), activity), planes)| Share {
                    band,
                    reached,
                    activity,
                    planes,
                });
            let (entries, news) = (AtomicU64::new(0), AtomicBool::new(false));
            job.for_each_nearby(shares, |mut share| {
                let found =
                    dispatch!(level, simd => self.advance(simd, &mut share, &source, depth));
                if let Some(found) = found {
                    news.store(true, Relaxed);
                    entries.fetch_add(found, Relaxed);
                    job.advance(found);
                }
            })?;
            if !news.into_inner() {
                break;
            }
            histogram.push(entries.into_inner());
            std::mem::swap(&mut source, &mut target);
        }
        // The last layers may only reach known entries from other places of the blank.
        while histogram.pop_if(|count| *count == 0).is_some() {}
        Ok(histogram)
    }

    /// One layer of one band. Returns the entries that it found, or `None` if no node changed.
    #[inline(always)]
    fn advance<S: Simd>(
        &self,
        simd: S,
        share: &mut Share,
        source: &Half,
        depth: usize,
    ) -> Option<u64> {
        let (pairs, band, source_bits) = (self.pairs, share.band, &*source.reached);
        let nodes = &band.halves[depth % 2];
        let mut pulled = vec![Pair::default(); pairs];
        let mut found = None;
        // The edges with news, listed first so that their rows can be fetched ahead of their use.
        let mut pulls = Vec::with_capacity(band.edges.len());
        for (index, node) in
            nodes.iter().enumerate().filter(|(index, _)| !share.activity[*index].full)
        {
            let edges = &band.edges[node.edges.start as usize..node.edges.end as usize];
            pulls.extend(
                edges
                    .iter()
                    .filter(|edge| source.activity[edge.slot()].news_at == depth as u16)
                    .map(|&edge| (index, edge)),
            );
        }
        let source_row = |edge: Edge| &source_bits[edge.slot() * pairs..][..pairs];
        let mut ahead = pulls.iter().skip(PREFETCHED_PAIRS.div_ceil(pairs));
        let planes = || {
            (0..self.encoding.bits()).filter(|plane| self.encoding.code(depth) >> plane & 1 == 1)
        };
        for pulls in pulls.chunk_by(|a, b| a.0 == b.0) {
            let (index, node) = (pulls[0].0, &nodes[pulls[0].0]);
            let row = &mut share.planes[node.row as usize * self.encoding.bits() * pairs..];
            if pairs <= PREFETCHED_PAIRS {
                planes().for_each(|plane| prefetch_all(&row[plane * pairs..][..pairs]));
            }
            for &(_, edge) in pulls {
                ahead.next().inspect(|&&(_, edge)| prefetch_all(source_row(edge)));
                self.shifts.add_shifted(simd, edge.shift(), source_row(edge), &mut pulled);
            }
            let (gained, full) =
                absorb(simd, &mut share.reached[index * pairs..][..pairs], &mut pulled);
            if !gained {
                continue;
            }
            share.activity[index] = Activity { news_at: depth as u16 + 1, full };

            // An entry takes its depth from the first node of its row to reach it.
            let same_row = |other: &usize| nodes[*other].row == node.row;
            for other in (0..index)
                .rev()
                .take_while(same_row)
                .chain((index + 1..nodes.len()).take_while(same_row))
            {
                if share.activity[other].news_at != 0 {
                    remove(simd, &mut pulled, &share.reached[other * pairs..][..pairs]);
                }
            }
            if self.spec.kind == Kind::BlankAnywhere {
                remove(
                    simd,
                    &mut pulled,
                    &source_bits[(band.rows.start + index) * pairs..][..pairs],
                );
            }
            for plane in planes() {
                self.shifts.add_shifted(
                    simd,
                    Shifts::NONE,
                    &pulled,
                    &mut row[plane * pairs..][..pairs],
                );
            }
            *found.get_or_insert(0) += count_and_clear(simd, &mut pulled);
        }
        found
    }
}

#[inline(always)]
fn prefetch_all(row: &[Pair]) {
    row.iter().step_by(2).for_each(|pair| prefetch(pair));
}

/// Adds `pulled` to `reached` and leaves in it only what was new. Says whether anything was, and
/// whether every lane is now reached.
#[inline(always)]
fn absorb<S: Simd>(simd: S, reached: &mut [Pair], pulled: &mut [Pair]) -> (bool, bool) {
    let (mut any, mut all) = (u8x32::splat(simd, 0), u8x32::splat(simd, 0xff));
    for (reached, pulled) in reached.iter_mut().zip(pulled) {
        let (old, incoming) = (load(simd, reached), load(simd, pulled));
        store(old | incoming, reached);
        store(incoming & !old, pulled);
        any |= incoming & !old;
        all &= old | incoming;
    }
    let spare_bytes = u8x32::from_fn(simd, |byte| if byte % 16 == 15 { 0xff } else { 0 });
    (any.simd_eq(0).any_false(), (all | spare_bytes).simd_eq(0xff).all_true())
}

#[inline(always)]
fn remove<S: Simd>(simd: S, from: &mut [Pair], known: &[Pair]) {
    for (from, known) in from.iter_mut().zip(known) {
        store(load(simd, from) & !load(simd, known), from);
    }
}

#[inline(always)]
fn count_and_clear<S: Simd>(simd: S, bits: &mut [Pair]) -> u64 {
    let mut counts = u64x4::splat(simd, 0);
    for pair in bits {
        counts += load(simd, pair).bitcast::<u64x4<S>>().count_ones();
        *pair = Pair::default();
    }
    counts.reduce_sum()
}
