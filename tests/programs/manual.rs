//! The manual, held against the programs.

use std::path::Path;

use super::*;

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["", "docs", "formats", "samples", "samples/lessons"]
        .into_iter()
        .flat_map(|folder| root.join(folder).read_dir().unwrap());
    let pages = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// A block marked `csv` is a whole scene, unless more words follow the mark.
#[test]
fn every_scene_of_the_manual_runs_with_no_warning() {
    let mut count = 0;
    for (path, page) in pages() {
        for scene in
            page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("csv\n"))
        {
            let ended = Folder::with(scene).run("datagen -o a.flip --quiet");
            assert_eq!((ended.status, &*ended.err), (Some(0), ""), "{}", path.display());
            count += 1;
        }
    }
    assert!(count >= 6);
}

#[test]
fn every_link_of_the_manual_leads_somewhere() {
    let anchor = |title: &str| {
        title
            .trim_start_matches(['#', ' '])
            .split("](")
            .next()
            .unwrap()
            .to_lowercase()
            .replace(' ', "-")
            .replace(['`', '[', ']', ',', ':', '.'], "")
    };
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_section = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == section)
            };
            assert!(
                target.exists() && (section.is_empty() || has_section()),
                "{link} in {}",
                path.display()
            );
        }
    }
}

#[test]
fn completions_and_manual_pages_know_every_command() {
    let folder = Folder::with("");
    for (program, command, flag) in [("datagen", "sweep", "shard"), ("play", "export", "layer")] {
        for shell in ["bash", "zsh", "fish", "powershell"] {
            assert!(folder.ok(&format!("{program} --completions {shell}")).out.contains(flag));
        }
        folder.ok(&format!("{program} --man man/man1"));
        assert!(folder.text(&format!("man/man1/{program}.1")).contains(command));
        assert!(folder.text(&format!("man/man1/{program}-{command}.1")).contains(flag));
    }
}
