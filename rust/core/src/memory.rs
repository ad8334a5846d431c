//! How much memory there is, and large allocations that fail politely.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Job, Result};

/// Requests below this are granted without asking the system, which takes a millisecond.
const TRIVIAL_BYTES: u64 = 16 << 20;

/// The bytes that this process can still take: the least that the machine, its cgroup and its
/// address-space limit leave. `u64::MAX` where the system does not say.
fn available() -> u64 {
    let (Ok(mut system), Ok(pid)) = (System::new(), sysinfo::get_current_pid()) else {
        return u64::MAX;
    };
    system.refresh_memory();
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    let _ = system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    let mut bytes = system.available_memory();
    if let Some(process) = system.process(pid) {
        // A cgroup's own "free" figure counts the page cache as used, although it gives way.
        if let Some(cgroup) = process.cgroup_limits() {
            bytes = bytes.min(cgroup.total_memory.saturating_sub(cgroup.rss));
        }
        #[cfg(target_os = "linux")]
        for resource in [rlimit::Resource::AS, rlimit::Resource::DATA] {
            if let Ok((most, _)) = resource.get() {
                bytes = bytes.min(most.saturating_sub(process.virtual_memory()));
            }
        }
    }
    bytes
}

/// A size as people write it, in powers of ten.
pub fn describe(bytes: f64) -> String {
    const UNITS: [&str; 7] = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
    let power = (bytes.max(1.0).log10() / 3.0) as usize;
    let Some(unit) = UNITS.get(power) else {
        return format!("{bytes:.1e} bytes");
    };
    let amount = bytes / 1000f64.powi(power as i32);
    let decimals = usize::from(power > 0 && amount < 10.0);
    format!("{amount:.decimals$} {unit}")
}

impl Job {
    /// The bytes that this job may take: its limit, and no more than nine tenths of what is free.
    pub fn memory_allowed(&self) -> u64 {
        (available() / 10 * 9).min(self.limit.memory.unwrap_or(u64::MAX))
    }

    /// Refuses `what`, before any work, if its `bytes` are more than the job may take.
    pub fn require_memory(&self, what: &str, bytes: f64) -> Result<()> {
        if bytes <= TRIVIAL_BYTES.min(self.limit.memory.unwrap_or(u64::MAX)) as f64 {
            return Ok(());
        }
        let allowed = self.memory_allowed();
        if bytes <= allowed as f64 {
            return Ok(());
        }
        let bound = if Some(allowed) == self.limit.memory {
            "the limit is"
        } else {
            "this machine can spare"
        };
        let (needed, allowed) = (describe(bytes), describe(allowed as f64));
        Err(Error::TooBig(format!("{what} needs {needed} of memory, and {bound} {allowed}")))
    }
}

/// Asks for the cache line at `address`, so that a later read does not wait for it. Its gain, and
/// those of this crate's other unsafe code, are in docs/benchmarks-breadth.md.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint, valid for any address, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above, for every AArch64.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Gives a large vector that grows the huge pages that a [`Buffer`] has. They also free many times
/// faster, which Ctrl-C waits for. Call it after each change of capacity.
pub fn prefer_huge_pages<T>(vector: &Vec<T>) {
    let (start, bytes) = (vector.as_ptr() as usize, vector.capacity() * size_of::<T>());
    #[cfg(target_os = "linux")]
    if bytes > 32 << 20 {
        // SAFETY: this advice changes neither the contents nor the validity of any memory. It covers
        // whole pages, so that the allocator can still move the block as one mapping.
        unsafe {
            let lead = start % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise((start - lead) as *mut _, lead + bytes, libc::MADV_HUGEPAGE);
        }
    }
    let _ = (start, bytes);
}

/// A large zeroed array. Its pages cost nothing until they are touched, and are huge where the
/// system allows it, which spares random reads most of their address translation.
pub struct Buffer<T> {
    map: MmapMut,
    len: usize,
    item: std::marker::PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        let map = MmapMut::map_anon(bytes.max(1)).map_err(|_| {
            Error::TooBig(format!("the system refused {} of memory", describe(bytes as f64)))
        })?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, len, item: std::marker::PhantomData })
    }

    /// For memory that will all be used. Threads that met on a fresh huge page would each clear it.
    pub fn committed(len: usize, job: &Job) -> Result<Self> {
        const PAGE_BYTES: usize = 4 << 10;
        const HUGE_PAGE_BYTES: usize = 2 << 20;
        let mut buffer = Self::zeroed(len)?;
        let unaligned = buffer.map.as_ptr().align_offset(HUGE_PAGE_BYTES).min(buffer.map.len());
        let (head, rest) = buffer.map.split_at_mut(unaligned);
        job.for_each(std::iter::once(head).chain(rest.chunks_mut(HUGE_PAGE_BYTES)), |pages| {
            std::hint::black_box(pages).iter_mut().step_by(PAGE_BYTES).for_each(|byte| *byte = 0);
        })?;
        Ok(buffer)
    }

    /// Hides the items past `len`. Their memory is kept until the buffer is dropped.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[..self.len * size_of::<T>()])
    }
}
