//! The short form of advice, which fits one screen. Pages and `--details` give the whole.

use analysis::advice::Need;

use crate::text::{if_any, joined, listed};
use crate::{Block, DEBUG_BUILD, Document, Format, Section, Shown, Terminal};

const SCREEN_LINES: usize = 30;
const SCREEN_COLUMNS: usize = 80;
/// More would not fit two lines.
const MOST_RUNNERS_UP: usize = 2;

#[derive(Default)]
pub(super) struct Brief {
    /// The choice.
    pub heading: String,
    /// Why it was chosen, and one figure to plan with.
    pub reasons: Vec<String>,
    pub code: Option<Block>,
    /// The choices among candidates that are ranked apart.
    pub other_choices: Vec<Section>,
    /// All that bears on safety, without its sources.
    pub rules: Vec<String>,
    /// The nearest first, each as `ring (0.9×)`.
    pub runners_up: Vec<String>,
    /// What the runners-up are, and what their figures mean.
    pub runners_up_are: &'static str,
}

/// Code gives way to the size of the screen, never a rule or a warning.
#[derive(Clone, Copy)]
enum CodeShown {
    Whole,
    /// This also leaves only one runner-up.
    WithoutImports,
    Not,
}

/// Puts the short form between the other sections, with as much of its code as there is room for.
pub(super) fn answer(
    before: Vec<Section>,
    brief: Option<Brief>,
    after: Vec<Section>,
) -> Vec<Section> {
    let Some(brief) = brief else { return [before, after].concat() };
    let all = |code| [before.clone(), brief.sections_with(code), after.clone()].concat();
    let mut with_code = [CodeShown::Whole, CodeShown::WithoutImports].into_iter().map(all);
    with_code.find(|all| height(all) <= SCREEN_LINES).unwrap_or_else(|| all(CodeShown::Not))
}

impl Brief {
    pub(super) fn sections(&self) -> Vec<Section> {
        self.sections_with(CodeShown::Whole)
    }

    fn sections_with(&self, shown: CodeShown) -> Vec<Section> {
        let most = if matches!(shown, CodeShown::WithoutImports) { 1 } else { MOST_RUNNERS_UP };
        let next = listed(self.runners_up.iter().take(most), most);
        let next = if_any(next, |names| format!("{}: {names}.", self.runners_up_are));
        let (code, pointer) = self.code_and_pointer(shown);
        let ending = Block::Note(joined([&next, pointer], " "));
        let choice = Section::new(&self.heading, [list(&self.reasons)].into_iter().chain(code));
        let rules = Section::new("To use it safely", [list(&self.rules), ending]);
        let sections = [vec![choice], self.other_choices.clone(), vec![rules]];
        sections.into_iter().flatten().map(|section| section.shown(Shown::InTerminal)).collect()
    }

    /// The imports of all code end at its first blank line.
    fn code_and_pointer(&self, shown: CodeShown) -> (Option<Block>, &'static str) {
        const MORE: &str = "`--details` says more.";
        let Some(Block::Verbatim(text)) = &self.code else { return (self.code.clone(), MORE) };
        let tight = |text: &str| Some(Block::Verbatim(joined(text.lines(), "\n")));
        match (shown, text.split_once("\n\n")) {
            (CodeShown::Not, _) => (None, "`--details` has the code."),
            (CodeShown::WithoutImports, Some((_, rest))) => {
                (tight(rest), "`--details` has the imports.")
            }
            _ => (tight(text), MORE),
        }
    }
}

/// The choice as pages give it. Empty reasons are left out.
pub(super) fn in_full(heading: &str, reasons: Vec<String>, warnings: Vec<String>) -> Section {
    let warnings = warnings.into_iter().map(Block::Warning);
    Section::new(heading, [list(&reasons)].into_iter().chain(warnings)).on_pages()
}

/// That a standard's policy vouches for no library.
pub(super) fn policy_notes(need: &Need) -> impl Iterator<Item = String> {
    let of_standards = need.policies.iter().filter(|policy| policy.standard.is_some());
    of_standards.map(|policy| policy.note.clone())
}

fn list(items: &[String]) -> Block {
    Block::List(items.iter().filter(|item| !item.is_empty()).cloned().collect())
}

/// A debug build's warning does not count, so that every build gives the same answer.
fn height(sections: &[Section]) -> usize {
    let mut document = Document { sections: sections.to_vec(), ..Document::default() };
    for section in &mut document.sections {
        section.blocks.retain(|it| !matches!(it, Block::Warning(text) if text == DEBUG_BUILD));
    }
    let terminal = Terminal { columns: SCREEN_COLUMNS, ..Terminal::default() };
    let text = document.render(Format::Table, None, terminal).unwrap_or_default();
    text.lines().map(|line| line.chars().count().div_ceil(SCREEN_COLUMNS).max(1)).sum()
}
