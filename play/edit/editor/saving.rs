//! Saving and quitting, and the questions before them.

use flipbook_cli::{describe, say};

use super::Editor;
use crate::edit::controls::{Answer, Question};

impl Editor<'_> {
    pub(super) fn quit(&mut self) {
        self.question = self.document.is_changed().then_some(Question::Quit);
        self.is_leaving = self.question.is_none();
        self.show.touch();
        self.hand_over_film();
    }

    pub(super) fn save(&mut self, then_quits: bool) {
        match self.document.changed_outside() {
            Some(_) => self.question = Some(Question::Overwrite(then_quits)),
            None => self.overwrite(then_quits),
        }
    }

    fn overwrite(&mut self, then_quits: bool) {
        match self.document.save() {
            Ok(()) => {
                self.show.tell(format!("saved {}", self.document.path.display()));
                (self.owes_film, self.is_leaving) = (self.args.output.is_some(), then_quits);
            }
            Err(error) => self.show.announce(Some(describe(&error))),
        }
    }

    pub(super) fn reply(&mut self, question: Question, answer: Answer) {
        self.question = None;
        match (question, answer) {
            (Question::Quit, Answer::Yes) => self.save(true),
            (Question::Quit, Answer::No) => self.is_leaving = true,
            (Question::Overwrite(then_quits), Answer::Yes) => self.overwrite(then_quits),
            _ => {}
        }
    }

    /// Writes `--output` once the saved scene has its whole film. The editor does not quit before.
    pub(super) fn hand_over_film(&mut self) {
        if self.owes_film && self.document.is_changed() {
            self.owes_film = false;
            self.show.tell("the film is kept at the next save");
        }
        let is_ready = self.is_now(&self.runs.version) && !self.runs.is_running();
        if let Some(target) = self.args.output.as_ref().filter(|_| self.owes_film && is_ready) {
            self.owes_film = false;
            if let Err(error) = self.runs.keep(target, &self.args.policy()) {
                say(describe(&error));
                self.show.announce(Some(describe(&error)));
            }
        }
        self.show.is_done = self.is_leaving && !self.owes_film;
    }
}
