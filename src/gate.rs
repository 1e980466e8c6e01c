//! The flags that fail a build on a slowdown, and the exit status that they lead to.

use ::report::comparison_conclusion;
use analysis::compare::{Comparison, Conclusion};

use crate::exit::{self, Exit};
use crate::flags::parse_percent;

#[derive(clap::Args)]
pub(crate) struct Gate {
    /// Exit with status 3 if a case is surely slower, and takes longer by more than this, such as 5%
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, allow_hyphen_values = true)]
    pub fail_if_slower: Option<f64>,
    /// Exit with status 4 if such a slowdown is neither shown nor ruled out for some case
    #[arg(long, requires = "fail_if_slower")]
    fail_if_undecided: bool,
}

impl Gate {
    /// Also says on stderr why it does not pass.
    pub(crate) fn ending(&self, comparison: &Comparison) -> Exit {
        let exit = match comparison.conclusion() {
            Conclusion::Passed(_) => return Exit::Done,
            Conclusion::Broken(_) => Exit::Fault,
            Conclusion::Slower(_) => Exit::Slowdown,
            Conclusion::Undecided { .. } | Conclusion::TooFewJudged { .. }
                if self.fail_if_undecided =>
            {
                Exit::Undecided
            }
            Conclusion::Undecided { .. } => Exit::Done,
            Conclusion::NothingShared | Conclusion::TooFewJudged { .. } => Exit::Usage,
        };
        if exit != Exit::Done {
            exit::tell(&format!("error: {}", comparison_conclusion(comparison)));
        } else {
            exit::warn(&comparison_conclusion(comparison));
        }
        exit
    }
}
