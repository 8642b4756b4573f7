//! Shell completions and manual pages, made from a program's own arguments.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap_complete::Shell;

use crate::{AtomicFile, Output, Overwrite};

#[derive(clap::Args)]
#[command(next_help_heading = "Installation")]
pub struct Manual {
    /// Print the completions for this shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<Shell>,
    /// Write the manual pages into this folder
    #[arg(long, value_name = "DIR", exclusive = true)]
    man: Option<PathBuf>,
}

impl Manual {
    pub fn is_asked_for(&self) -> bool {
        self.completions.is_some() || self.man.is_some()
    }

    pub fn write(&self, mut program: clap::Command) -> Result<()> {
        if let Some(shell) = self.completions {
            // The generator would panic at a closed pipe.
            let (name, mut script) = (program.get_name().to_owned(), Vec::new());
            clap_complete::generate(shell, &mut program, name, &mut script);
            io::stdout().write_all(&script)?;
        }
        if let Some(folder) = &self.man {
            let pages = tempfile::tempdir()?;
            std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(program, &pages))
                .with_context(|| format!("cannot write the pages into {}", folder.display()))?;
            // SoX has a `play.1` too.
            for page in pages.path().read_dir()? {
                let page = page?;
                let mut output = AtomicFile::create(
                    &folder.join(page.file_name()),
                    &Overwrite::of(Output::ManualPage),
                )?;
                output.write_all(&std::fs::read(page.path())?)?;
                output.commit()?;
            }
        }
        Ok(())
    }
}
