//! The flags that fail a build on a slowdown, and the exit status that they lead to.

use ::report::comparison_conclusion;
use analysis::compare::{Comparison, Conclusion};

use crate::exit::{self, Exit};
use crate::flags::parse_percent;

#[derive(clap::Args)]
pub(crate) struct Gate {
    /// Exit with status 3 if a case surely takes longer by more than this, such as 5%
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, allow_hyphen_values = true)]
    pub fail_if_slower: Option<f64>,
    /// Exit with status 4 if the gate can neither pass nor fail some case; =false exits with 0
    #[arg(long, requires = "fail_if_slower", value_name = "BOOL", action = clap::ArgAction::Set)]
    #[arg(num_args = 0..=1, require_equals = true, ignore_case = true)]
    #[arg(default_value = "true", default_missing_value = "true")]
    fail_if_undecided: bool,
}

impl Gate {
    /// Also says on stderr why it does not pass.
    pub(crate) fn ending(&self, comparison: &Comparison) -> Exit {
        let exit = match comparison.conclusion() {
            Conclusion::Passed(_) => return Exit::Done,
            Conclusion::Broken(_) => Exit::Fault,
            Conclusion::Slower(_) => Exit::Slowdown,
            Conclusion::Undecided { .. } if self.fail_if_undecided => Exit::Undecided,
            // Even without the switch, a gate that compared nothing is a mistake.
            _ if comparison.pairs.is_empty() => Exit::Usage,
            Conclusion::Undecided { .. } | Conclusion::NothingShared => Exit::Done,
        };
        if exit != Exit::Done {
            exit::tell(&format!("error: {}", comparison_conclusion(comparison)));
        } else {
            exit::warn(&comparison_conclusion(comparison));
        }
        exit
    }
}
