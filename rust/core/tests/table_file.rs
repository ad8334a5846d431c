use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mossa_core::memory::Buffer;
use mossa_core::table_file::{self, TableFile};
use mossa_core::{Cache, Error, Job, Limit, Result, Stop};

fn job() -> Job {
    Job::new(Limit::default(), 1)
}

fn payload() -> Result<Buffer<u8>> {
    let mut buffer = Buffer::zeroed(7)?;
    buffer.copy_from_slice(b"payload");
    Ok(buffer)
}

#[test]
fn every_flipped_byte_and_every_cut_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    table_file::write(&path, "what for", b"payload", &job()).unwrap();
    let table = TableFile::read(&path, &job()).unwrap();
    assert_eq!((table.description(), &*table), ("what for", &b"payload"[..]));
    let sound = fs::read(&path).unwrap();
    for at in (0..64).chain(4090..sound.len()) {
        let mut flipped = sound.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&flipped, &sound[..at]] {
            fs::write(&path, damaged).unwrap();
            assert!(matches!(TableFile::read(&path, &job()), Err(Error::Table(_))), "at {at}");
        }
    }
}

#[cfg(unix)]
#[test]
fn saving_through_a_link_keeps_the_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("table"), folder.path().join("link"));
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&path, &link).unwrap();
    table_file::write(&link, "what for", b"payload", &job()).unwrap();
    assert_eq!(&*TableFile::read(&path, &job()).unwrap(), b"payload");
    assert!(link.is_symlink());
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_cache_builds_once_and_again_after_damage() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, builds) = (Cache::new(folder.path()), AtomicUsize::new(0));
    let fetch = |_| {
        let build = || {
            builds.fetch_add(1, Relaxed);
            std::thread::sleep(std::time::Duration::from_millis(30));
            payload()
        };
        assert_eq!(&*cache.get_or_build("t", "what for", &job(), build).unwrap(), b"payload");
    };
    job().parallel(4, fetch);
    assert_eq!(builds.load(Relaxed), 1);
    fs::write(cache.path("t", "what for"), "damaged").unwrap();
    fetch(0);
    assert_eq!(builds.load(Relaxed), 2);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_interrupted_build_or_write_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path());
    assert!(cache.get_or_build("t", "d", &job(), || Err(Stop::Interrupted.into())).is_err());
    let job = job();
    let interrupt_at_the_end = || payload().inspect(|_| job.interrupt());
    assert!(cache.get_or_build("t", "d", &job, interrupt_at_the_end).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn an_unwritable_cache_costs_only_a_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let job = job();
    let table = Cache::new(file.path().join("cache")).get_or_build("t", "d", &job, payload);
    assert_eq!(&*table.unwrap(), b"payload");
    assert!(job.take_warnings()[0].starts_with("cannot write to the cache folder"));
}
