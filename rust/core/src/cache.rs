//! A folder of tables that can always be built again. Nothing that goes wrong with it is an error.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use twox_hash::XxHash3_64;

use crate::memory::Buffer;
use crate::table_file::{self, TableFile, partial_prefix};
use crate::{Error, Job, Result};

const LOCK_POLL: Duration = Duration::from_millis(10);

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Where the table with this description lives. `label` is for people who list the folder.
    pub fn path(&self, label: &str, description: &str) -> PathBuf {
        let key = XxHash3_64::oneshot(description.as_bytes());
        self.folder.join(format!("{label}-{key:016x}.mossa"))
    }

    /// As [`Self::get_or_build`] if there is a cache, and otherwise a new table.
    pub fn fetch(
        cache: Option<&Self>,
        label: &str,
        description: &str,
        job: &Job,
        build: impl FnOnce() -> Result<Buffer<u8>>,
    ) -> Result<TableFile> {
        match cache {
            Some(cache) => cache.get_or_build(label, description, job, build),
            None => Ok(TableFile::new(description.into(), build()?)),
        }
    }

    /// The stored table if it is sound, and otherwise a new one, which is stored if it can be.
    /// Processes that want the same table wait for the first of them to build it.
    pub fn get_or_build(
        &self,
        label: &str,
        description: &str,
        job: &Job,
        build: impl FnOnce() -> Result<Buffer<u8>>,
    ) -> Result<TableFile> {
        let path = self.path(label, description);
        if let Some(table) = stored(&path, description, job)? {
            return Ok(table);
        }
        let lock = self.lock(&path, job)?;
        if let Some(table) = stored(&path, description, job)? {
            return Ok(table);
        }
        let table = TableFile::new(description.into(), build()?);
        if lock.is_some() {
            self.remove_partial_files(&path);
        }
        match table_file::write(&path, description, &table, job) {
            Ok(file) => return Ok(table.move_to(file)),
            Err(Error::Io { source, .. }) => job.warn(format!(
                "cannot write to the cache folder {} ({}), so tables are built anew in each process",
                self.folder.display(),
                source.kind()
            )),
            Err(other) => return Err(other),
        }
        Ok(table)
    }

    /// `None` where the folder allows no lock. A lock only saves work: files are safe without it.
    fn lock(&self, table: &Path, job: &Job) -> Result<Option<Lock>> {
        let path = table.with_extension("lock");
        // Each try opens the file afresh, since its holder removes it on letting go.
        while let Ok(file) = fs::create_dir_all(&self.folder).and_then(|()| File::create(&path)) {
            if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(Some(Lock { file, path }));
            }
            job.begin("waiting for another process to build a table", None);
            job.check()?;
            std::thread::sleep(LOCK_POLL);
        }
        Ok(None)
    }

    /// Clears away what a killed writer of this table left.
    fn remove_partial_files(&self, table: &Path) {
        let prefix = partial_prefix(table);
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(&prefix) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

fn stored(path: &Path, description: &str, job: &Job) -> Result<Option<TableFile>> {
    match TableFile::map(path, job) {
        Ok(table) => Ok(Some(table).filter(|table| table.description() == description)),
        Err(Error::Table(_) | Error::Io { .. }) => Ok(None),
        Err(other) => Err(other),
    }
}

struct Lock {
    file: File,
    path: PathBuf,
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        // Closing would not be enough if a forked child had inherited the file.
        let _ = self.file.unlock();
    }
}
