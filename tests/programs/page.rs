//! What `play export` puts into a page, and what it refuses. `web/tests/` opens pages in a browser.

use std::io::Cursor;

use flipbook_formats::animation::Reader;
use flipbook_formats::scene::{HeldFiles, Scene};

use crate::{Folder, HIT};

/// Writes the film of a page as `inner.flip`, and opens it.
fn film_of(folder: &Folder, page: &str) -> Reader {
    let text = folder.text(page);
    let part = text.split(r#"<script id="film-part" type="text/plain">"#).nth(1).unwrap();
    let septets =
        part.split('<').next().unwrap().chars().map(u32::from).flat_map(|code| match code {
            ..128 => vec![code],
            _ => vec![[0, 13, 60][code as usize / 128 - 2], code % 128],
        });
    let bits: String = septets.map(|septet| format!("{septet:07b}")).collect();
    let bytes = (0..bits.rfind('1').unwrap())
        .step_by(8)
        .map(|at| u8::from_str_radix(&bits[at..at + 8], 2).unwrap());
    let bytes: Vec<u8> = bytes.collect();
    folder.write("inner.flip", &bytes);
    Reader::from_seekable(Cursor::new(bytes), "page").unwrap()
}

#[test]
fn a_page_holds_the_film_of_any_encoding_and_replaces_only_a_page() {
    let folder = Folder::filmed(HIT);
    folder.ok("datagen -o text.csv");
    for film in ["text.csv", "a.flip"] {
        folder.ok(&format!("play export {film} a.html"));
        film_of(&folder, "a.html");
        folder.ok("play diff inner.flip a.flip");
    }
    folder.write("own.html", "<p>mine</p>");
    folder.refuses("play export a.flip own.html", "not overwritten");
    folder.write("index.html", "<p>mine</p>");
    folder.refuses("datagen gallery .", "not overwritten");
    assert!(!folder.path("atwood.html").exists());
}

#[test]
fn a_page_without_a_lab_is_smaller_and_has_nothing_of_the_scene() {
    let folder = Folder::with(&format!("# The answer is 42.\n{HIT}"));
    folder.ok("datagen -o a.flip --set gravity=7 --video lab.html");
    folder.ok("play export a.flip plain.html --no-lab");
    assert!(film_of(&folder, "lab.html").header().scene.contains("42"));
    let mut plain = film_of(&folder, "plain.html");
    assert_eq!((&*plain.header().scene, &plain.header().inputs), ("", &Default::default()));
    assert_eq!(plain.state().unwrap(), b"");
    assert!(4 * folder.read("plain.html").len() < 3 * folder.read("lab.html").len());
}

#[test]
fn a_flag_that_means_nothing_for_a_page_is_refused() {
    let folder = Folder::filmed(HIT);
    for flag in
        ["--size 9x9", "--fps 9", "--transparent", "--loop", "--layer mask", "--frames last"]
    {
        folder.refuses(&format!("play export a.flip a.html {flag}"), "does not apply to a page");
    }
    folder.refuses("play export a.flip a.html --speed 17", "0.0625 to 16");
    folder.refuses("play export a.flip a.html --frames 61..", "its frames are 0 to 60");
    folder.refuses("play export a.flip a.html --follow nobody", "no body `nobody`");
    folder.refuses("play export a.flip a.gif --no-lab", "only a page has a lab");
    assert!(!folder.path("a.html").exists());
}

#[test]
fn a_film_too_large_for_a_page_is_refused_with_the_frames_that_fit() {
    let folder = Folder::filmed(
        "[room]\nwidth,4000\nheight,4000\ncollide,pass\nprecision,exact\ndrag,1\nframes,150\n\
        [bodies]\nradius,speed,count\n1,0..900,40000\n",
    );
    assert!(folder.read("a.flip").len() > 100_000_000);
    let error = folder.run("play export a.flip a.html").err;
    assert!(error.contains("more than 100 MB") && !folder.path("a.html").exists(), "{error}");
    folder.ok(&format!("play export a.flip a.html {}", error.split('`').nth(1).unwrap()));
}

#[test]
fn a_film_holds_what_it_takes_to_read_its_scene_again() {
    let folder = Folder::filmed(&HIT.replace("walls,open", "sound,on"));
    for export in ["still.png", "moving.gif --frames 0..9", "knock.wav --frames 28..33"] {
        folder.ok(&format!("play export a.flip {export}"));
    }
    folder.write("own.ttf", flipbook_formats::Font::built_in());
    let text = "[room]\nbackground,still.png\nfont,own.ttf\n[bodies]\nsprite,color\nmoving.gif\n,still.png@end\n\
        [sound]\nwhen,sound\ntouch,knock.wav\n";
    folder.write("files.csv", text);
    folder.ok("datagen files.csv files.flip --frames 2 --set gravity=3");
    let header = Reader::open(&folder.path("files.flip")).unwrap().header().clone();
    let again = Scene::from_memory(
        text.as_bytes(),
        "",
        &HeldFiles::of_film(&header),
        &header.inputs.overrides,
    )
    .unwrap();
    assert_eq!((again.header(), again.room.gravity), (header, 3.0));
    assert_eq!(folder.ok("play export files.flip files.html").err, "");

    folder.ok("play export a.flip photo.png --frames 9");
    folder.write("files.csv", text.replace("still.png@end", "photo.png@end"));
    folder.ok("datagen files.csv files.flip --frames 2");
    assert!(
        folder.ok("play export files.flip files.html").err.contains("lacks a file of its scene")
    );
}
