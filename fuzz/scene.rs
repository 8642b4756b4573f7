//! Both dialects of the scene, and the editor's view of them.
#![no_main]

use std::path::Path;

use flipbook_formats::scene::Scene;
use flipbook_formats::scene::draft::{Draft, Table};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _message = match Scene::parse(bytes, Path::new("no-images"), &[]) {
        Ok(scene) => {
            if scene.pictures.iter().all(|picture| picture.pixels().len() < 10_000) {
                assert_eq!(Draft::of(&scene).unwrap().rows(Table::Bodies).len(), scene.rows.len());
            }
            scene.warnings.to_string()
        }
        Err(report) => report.to_string(),
    };
});
