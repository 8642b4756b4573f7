//! The films of a folder, for commands that do the same to each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flipbook_cli::{Output, extension, say};
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Reader;

/// What `{name}` and the `film` column stand for.
pub fn name_of(film: &Path) -> String {
    film.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The films of a folder in order of name: every `.flip`, and every `.csv` that is a film. A film
/// that a failed run of a sweep has not replaced is left out.
pub fn films(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut films: Vec<PathBuf> =
        paths.with_context(|| format!("cannot read the folder {}", folder.display()))?;
    films.sort_by_cached_key(|path| (name_of(path), extension(path)));
    films.retain(|path| match extension(path).as_str() {
        _ if name_of(path).starts_with('.') || path.ends_with("manifest.csv") => false,
        "flip" => true,
        "csv" => Reader::open(path)
            .inspect_err(|_| say(format_args!("note: {} is no film", path.display())))
            .is_ok(),
        _ => false,
    });
    let failed = failed_runs(folder);
    films.retain(|path| {
        let is_stale = extension(path) == "flip"
            && name_of(path).parse().is_ok_and(|run| failed.contains(&run));
        if is_stale {
            say(format_args!(
                "note: {} is from an earlier sweep, as its run has failed since",
                path.display()
            ));
        }
        !is_stale
    });
    let in_folder =
        |cause: String, remedy| Diagnostic::error(cause, remedy).in_file(folder.display());
    ensure!(
        !films.is_empty(),
        in_folder("there is no film in this folder".into(), "fill it with `datagen sweep`")
    );
    match films.windows(2).find(|pair| name_of(&pair[0]) == name_of(&pair[1])) {
        Some(pair) => Err(in_folder(
            format!("two films are named `{}`", name_of(&pair[0])),
            "rename or move one of them",
        )
        .into()),
        None => Ok(films),
    }
}

/// The numbers of the runs that a sweep's manifest in this folder gives as failed.
fn failed_runs(folder: &Path) -> BTreeSet<u64> {
    #[derive(serde::Deserialize)]
    struct Row {
        run: u64,
        status: String,
    }
    let path = folder.join("manifest.csv");
    let manifest =
        Output::Manifest.is_at(&path).then(|| csv::Reader::from_path(&path).ok()).flatten();
    let rows = manifest.into_iter().flat_map(csv::Reader::into_deserialize::<Row>).flatten();
    rows.filter(|row| row.status == "failed").map(|row| row.run).collect()
}

/// Each failure has been reported.
pub fn conclude(failures: usize, films: usize) -> Result<()> {
    ensure!(
        failures == 0,
        Diagnostic::error(format!("{failures} of {films} films failed"), "the others are done")
    );
    Ok(())
}
