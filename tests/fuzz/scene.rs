//! Both dialects of the scene, and their concrete syntax.
#![no_main]

use std::path::Path;

use flipbook_formats::scene::Scene;
use flipbook_formats::scene::syntax::{Role, Syntax, Table};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _message = match Scene::parse(bytes, Path::new("no-images"), &[]) {
        Ok(scene) => {
            if !scene.is_classic() {
                let lines = Syntax::of(scene.text()).unwrap().lines;
                let rows =
                    lines.iter().filter(|line| matches!(line.role, Role::Row(Table::Bodies, _)));
                assert_eq!(rows.count(), scene.rows.len());
            }
            scene.warnings.to_string()
        }
        Err(report) => report.to_string(),
    };
});
