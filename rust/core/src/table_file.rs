//! The one file format for tables and weights; docs/files.md gives its layout.
//!
//! A file is written under a temporary name and renamed, and is checked whole before it is used.

use std::fs::File;
use std::hash::Hasher;
use std::io::{Read, Write};
use std::ops::{Deref, Range};
use std::path::Path;
use std::time::SystemTime;

use memmap2::Mmap;
use twox_hash::XxHash3_64;

use crate::memory::Buffer;
use crate::{Error, Job, Result};

const MAGIC: &[u8; 8] = b"MOSSATBL";
const VERSION: u64 = 1;
/// Five words: magic, version, checksum, length of the description, length of the payload.
const FIXED_BYTES: usize = 40;
const CHECKSUM: Range<usize> = 16..24;
const PAYLOAD_ALIGNMENT: usize = 4096;
/// Work between two looks at the job.
const CHUNK_BYTES: usize = 8 << 20;
/// Files below this are not worth sharing, nor an open file each.
const SMALL_BYTES: usize = 16 << 20;

enum Storage {
    Owned(Buffer<u8>),
    Mapped { map: Mmap, file: File, stamp: Stamp },
}

/// A file's length and the time of its last change.
#[derive(PartialEq)]
struct Stamp(Option<(u64, Option<SystemTime>)>);

impl Stamp {
    fn of(file: &File) -> Self {
        Self(file.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok())))
    }
}

/// A payload, which it dereferences to, and one line that says what the payload was built for.
pub struct TableFile {
    description: String,
    storage: Storage,
    payload_start: usize,
}

impl Deref for TableFile {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.storage.bytes()[self.payload_start..]
    }
}

impl Storage {
    fn map(file: File) -> std::io::Result<Self> {
        let stamp = Stamp::of(&file);
        // SAFETY: a file in the cache is never written in place: it is replaced by renaming or
        // removed, and both leave an existing mapping as it is. Users of a table ask `is_intact`
        // before each call, in case another program did otherwise.
        let map = unsafe { Mmap::map(&file) }?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped { map, file, stamp })
    }

    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Owned(buffer) => buffer,
            Self::Mapped { map, .. } => map,
        }
    }
}

impl TableFile {
    pub fn new(description: String, payload: Buffer<u8>) -> Self {
        Self { description, storage: Storage::Owned(payload), payload_start: 0 }
    }

    pub fn description(&self) -> &str {
        &self.description
    }

    /// Reads a user's file into memory, so that nothing done to the file later can matter.
    pub fn read(path: &Path, job: &Job) -> Result<Self> {
        let (mut file, header) = open(path)?;
        job.require_memory(&path.display().to_string(), header.file_bytes as f64)?;
        let mut buffer = Buffer::zeroed(header.file_bytes)?;
        buffer[..FIXED_BYTES].copy_from_slice(&header.fixed);
        for chunk in buffer[FIXED_BYTES..].chunks_mut(CHUNK_BYTES) {
            job.check()?;
            file.read_exact(chunk).map_err(Error::io(path))?;
        }
        Self::verify(path, &header, Storage::Owned(buffer), job)
    }

    /// Maps a file of the cache, so that processes share one copy.
    pub(crate) fn map(path: &Path, job: &Job) -> Result<Self> {
        let (file, header) = open(path)?;
        if header.file_bytes < SMALL_BYTES {
            return Self::read(path, job);
        }
        job.require_memory(&path.display().to_string(), header.file_bytes as f64)?;
        Self::verify(path, &header, Storage::map(file).map_err(Error::io(path))?, job)
    }

    /// Trades this table's memory for the file that it was just written to, which other processes
    /// share and the system can reclaim.
    pub(crate) fn move_to(self, file: File) -> Self {
        match (self.len() >= SMALL_BYTES).then(|| Storage::map(file)) {
            Some(Ok(storage)) => {
                Self { payload_start: payload_start(self.description.len()), storage, ..self }
            }
            _ => self,
        }
    }

    fn verify(path: &Path, header: &Header, storage: Storage, job: &Job) -> Result<Self> {
        let bytes = storage.bytes();
        if checksum(&[&bytes[CHECKSUM.end..]], job)? != bytes[CHECKSUM] {
            return Err(refusal(path, "is damaged: its checksum does not match"));
        }
        let description =
            String::from_utf8_lossy(&bytes[FIXED_BYTES..][..header.description_bytes]).into();
        Ok(Self { description, storage, payload_start: payload_start(header.description_bytes) })
    }

    /// False once something has written into a mapped file, whose bytes are then not to be trusted.
    pub fn is_intact(&self) -> bool {
        match &self.storage {
            Storage::Owned(_) => true,
            Storage::Mapped { file, stamp, .. } => Stamp::of(file) == *stamp,
        }
    }
}

/// Replaces `path` whole, or leaves it as it was.
pub fn write(path: &Path, description: &str, payload: &[u8], job: &Job) -> Result<File> {
    let words = [VERSION, 0, description.len() as u64, payload.len() as u64];
    let mut head =
        [MAGIC, words.map(u64::to_le_bytes).as_flattened(), description.as_bytes()].concat();
    head.resize(payload_start(description.len()), 0);
    let checksum = checksum(&[&head[CHECKSUM.end..], payload], job)?;
    head[CHECKSUM].copy_from_slice(&checksum);

    // Writes that end on chunk boundaries of the file let the page cache use huge pages.
    let (first, rest) = payload.split_at(payload.len().min(CHUNK_BYTES - head.len() % CHUNK_BYTES));
    head.extend_from_slice(first);
    let fill = |file: &mut File| {
        std::iter::once(&head[..]).chain(rest.chunks(CHUNK_BYTES)).try_for_each(|chunk| {
            job.check()?;
            file.write_all(chunk).map_err(Error::io(path))
        })
    };

    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device is written to, not replaced.
        let mut stream = File::create(path).map_err(Error::io(path))?;
        return fill(&mut stream).map(|()| stream);
    }
    // A link stays a link.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    // `File::create_new` leaves permissions to the umask, as for any other file the user saves.
    let mut draft = tempfile::Builder::new()
        .prefix(&partial_prefix(&target))
        .make_in(target.parent().unwrap_or(Path::new("")), |name| File::create_new(name))
        .map_err(Error::io(path))?;
    if let Some(old) = old {
        // Not every file system has permissions.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    fill(draft.as_file_mut())?;
    draft.persist(target).map_err(|failure| Error::io(path)(failure.error))
}

/// How the names of unfinished copies of `path` begin.
pub(crate) fn partial_prefix(path: &Path) -> String {
    format!("{}.partial-", path.file_name().unwrap_or_default().display())
}

struct Header {
    fixed: [u8; FIXED_BYTES],
    description_bytes: usize,
    file_bytes: usize,
}

fn open(path: &Path) -> Result<(File, Header)> {
    let mut file = File::open(path).map_err(Error::io(path))?;
    let file_bytes = file.metadata().map_err(Error::io(path))?.len();
    let mut fixed = [0; FIXED_BYTES];
    if file_bytes >= FIXED_BYTES as u64 {
        file.read_exact(&mut fixed).map_err(Error::io(path))?;
    }
    if !fixed.starts_with(MAGIC) {
        return Err(refusal(path, "is not a mossa table file"));
    }
    let word = |index: usize| u64::from_le_bytes(fixed.as_chunks().0[index]);
    let (version, description_bytes, payload_bytes) = (word(1), word(3), word(4));
    if version != VERSION {
        let reason =
            format!("has format version {version}, and this mossa reads version {VERSION}");
        return Err(refusal(path, &reason));
    }
    let start = payload_start(description_bytes.min(file_bytes) as usize);
    if payload_bytes.checked_add(start as u64) != Some(file_bytes) {
        return Err(refusal(
            path,
            "is cut short or damaged: its length is not the one in its header",
        ));
    }
    Ok((
        file,
        Header {
            fixed,
            description_bytes: description_bytes as usize,
            file_bytes: file_bytes as usize,
        },
    ))
}

fn payload_start(description_bytes: usize) -> usize {
    (FIXED_BYTES + description_bytes).next_multiple_of(PAYLOAD_ALIGNMENT)
}

fn checksum(parts: &[&[u8]], job: &Job) -> Result<[u8; 8]> {
    let mut hasher = XxHash3_64::new();
    for chunk in parts.iter().flat_map(|part| part.chunks(CHUNK_BYTES)) {
        job.check()?;
        hasher.write(chunk);
    }
    Ok(hasher.finish().to_le_bytes())
}

fn refusal(path: &Path, reason: &str) -> Error {
    Error::Table(format!("{} {reason}", path.display()))
}
