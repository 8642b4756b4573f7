//! The scene of `--suns`.

use std::path::Path;

use flipbook_formats::Report;
use flipbook_formats::scene::Scene;

/// So many random suns that attract and merge. At the density 4/π a disc's width is the root of its mass.
pub fn scene(count: u64, overrides: &[(String, String)]) -> Result<Scene, Report> {
    let density = 4.0 / std::f64::consts::PI;
    let text = format!(
        "[room]\nwidth,720\nheight,720\norigin,center\nwalls,open\nduration,60\n\
         attraction,1\nforce_law,inverse\ncollide,merge\n\n\
         [bodies]\nname,speed,mass,density,color,count\n\
         sun,0..20,1..20,{density},#fff4d6|#ffd27a|#ffb066|#cfe2ff,{count}\n"
    );
    Scene::parse(text.as_bytes(), Path::new(""), overrides)
}
