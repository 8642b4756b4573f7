//! `play convert`: the same film in another encoding.

use std::path::PathBuf;

use anyhow::Result;
use flipbook_cli::{AtomicFile, Force, Output, encoding_for};
use flipbook_formats::animation::{Encoding, Source, Writer};

use crate::film::{self, Frames};

#[derive(clap::Args)]
pub struct Args {
    /// The film; `-` is standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The new film: `.csv` is text, `.flip` binary, `-` binary on standard output
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Write a classic scene's film as PyxDyn's input.csv, which keeps whole-pixel positions alone
    #[arg(long)]
    classic: bool,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: &Args) -> Result<()> {
    let mut film = film::open(&args.input)?;
    let encoding = match encoding_for(&args.output, film.header(), Source::ClassicFilm)? {
        Encoding::Flip if args.classic => {
            anyhow::bail!("`--classic` needs a name that ends in `.csv`")
        }
        _ if args.classic => Encoding::Classic,
        lossless => lossless,
    };
    let policy = args.force.policy(Output::Film).reading(&args.input);
    let mut output = AtomicFile::create(&args.output, &policy)?;
    let mut writer = Writer::new(&mut output, film.header(), encoding)?;
    Frames::ALL.visit(&mut film, |_, frame| Ok(writer.write(frame)?))?;
    writer.finish()?;
    output.commit()?;
    Ok(())
}
