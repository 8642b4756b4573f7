//! Saving and quitting, and the questions before them.

use flipbook_cli::{describe, say};

use super::Editor;
use crate::editor::commands::{Answer, Question};
use crate::window::dialog::Dialog;

impl Editor<'_> {
    pub(super) fn quit(&mut self) {
        self.question = self.document.is_changed().then_some(Question::Quit);
        self.is_leaving = self.question.is_none();
        self.film_view.mark_dirty();
        self.write_film_if_due();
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
                let left_out =
                    if self.form.pending.is_empty() { "" } else { ", without the fields in red" };
                self.film_view.notify(format!("saved {}{left_out}", self.document.path.display()));
                (self.is_film_due, self.is_leaving) = (self.args.output.is_some(), then_quits);
            }
            Err(error) => self.film_view.set_banner(Some(describe(&error))),
        }
    }

    pub(super) fn dialog(&self, question: Question) -> Dialog<Answer> {
        question.dialog(&self.document.path.file_name().unwrap_or_default().display().to_string())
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
    pub(super) fn write_film_if_due(&mut self) {
        if self.is_film_due && self.document.is_changed() {
            self.is_film_due = false;
            self.film_view.notify("the film is kept at the next save");
        }
        let is_ready = self.is_now(&self.runs.version) && !self.runs.is_running();
        if let Some(target) = self.args.output.as_ref().filter(|_| self.is_film_due && is_ready) {
            self.is_film_due = false;
            if let Err(error) = self.runs.keep(target, &self.args.policy()) {
                say(describe(&error));
                self.film_view.set_banner(Some(describe(&error)));
            }
        }
        self.film_view.is_done = self.is_leaving && !self.is_film_due;
    }
}
