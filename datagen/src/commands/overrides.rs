//! The flags that change the settings of a scene.

#[derive(clap::Args)]
pub struct Overrides {
    /// Change a room setting or a variable; may be repeated
    #[arg(long, value_name = "SETTING=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Frames in a second of film
    #[arg(long)]
    fps: Option<String>,
    /// The number of the last frame
    #[arg(long, value_name = "N", conflicts_with = "duration")]
    frames: Option<String>,
    /// Seconds of film
    #[arg(long, value_name = "SECONDS")]
    duration: Option<String>,
    /// How attraction is summed: auto, naive, simd or tree
    #[arg(long)]
    engine: Option<String>,
    /// Decides all that is random
    #[arg(long)]
    seed: Option<String>,
}

impl Overrides {
    /// Every setting with its value. The short forms come last, and so win.
    pub fn all(&self) -> Vec<(String, String)> {
        let Self { set, fps, frames, duration, engine, seed } = self;
        let short = [
            ("fps", fps),
            ("frames", frames),
            ("duration", duration),
            ("engine", engine),
            ("seed", seed),
        ];
        let short =
            short.into_iter().filter_map(|(name, value)| Some((name.into(), value.clone()?)));
        set.iter().cloned().chain(short).collect()
    }
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write SETTING=VALUE, as in gravity=500")?;
    Ok((name.to_owned(), value.to_owned()))
}
