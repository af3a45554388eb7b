//! The commands and their flags. The comments here are the text of `--help`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use itertools::Itertools;

use crate::app::host::Allowance;
use crate::base::tuning::Mechanisms;

const MOST_THREADS: u64 = 1024;

/// Perform card-trick routines, and prove them for every shuffle and every choice
#[derive(Debug, Parser)]
#[command(name = "patter", bin_name = "patter", version, max_term_width = 100)]
#[command(override_usage = "patter [COMMAND]\n       patter SCRIPT")]
#[command(after_help = "\
Examples:
  patter                                         Try moves in the REPL
  patter examples cardiograph > my.trick         Start from a classic routine
  patter my.trick                                Perform it once
  patter check my.trick                          Prove it
  patter check -e 'shuffle; odds deck[1] == AS'  Ask a quick question

Exit status: 0 all is well, 1 the routine fails, 2 an error, 3 undecided")]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Give one performance of a routine
    #[command(after_help = "\
Examples:
  patter run my.trick --trace                   See the table after each step
  patter run my.trick --choose n=7 --seed 1     Fix the spectator's choices
  patter run my.trick --ask                     Have the trick done to you
  patter run my.trick --rehearse                Perform it yourself, and be tested
  patter run -e 'faro out' --save-deck my.txt   Keep the resulting order")]
    Run(RunCall),

    /// Prove a routine for every performance, or find one that goes wrong
    #[command(after_help = "\
Examples:
  patter check my.trick                         Prove every claim
  patter check my.trick --set most=16           Try another value of a constant
  patter check my.trick --watch                 Prove it again on every save
  patter check my.trick --sample 100000         Estimate what is too large to prove")]
    Check(CheckCall),

    /// Check every script and every test block under some folders
    #[command(after_help = "\
Examples:
  patter test                                   Everything under this folder
  patter test routines --filter faro            Only tests with \"faro\" in their name or path
  patter test --junit report.xml                Also write a report for a CI server")]
    Test(TestCall),

    /// Lay out scripts in the one style
    #[command(after_help = "\
Examples:
  patter fmt                                    Every script under this folder
  patter fmt --check routines                   Only list those that would change
  patter fmt - < my.trick                       Print the result")]
    Fmt(FmtCall),

    /// Serve an editor as a language server, on standard input and output
    Lsp {
        /// Some editors give this, and there is no other way to talk
        #[arg(long, hide = true)]
        stdio: bool,
    },

    /// Try moves one at a time, as plain `patter` does
    Repl {
        /// Perform this script first
        script: Option<PathBuf>,
        #[command(flatten)]
        settings: Settings,
    },

    /// List the built-in routines, or print one
    Examples {
        /// The routine to print
        name: Option<String>,
    },

    /// Print a script that lets a shell complete these commands
    #[command(after_help = "Example:\n  source <(patter completions bash)")]
    Completions {
        /// The shell that you use
        shell: Shell,
    },

    /// Print the bytecode of a script, for those who work on Patter
    #[command(hide = true)]
    Disassemble(ScriptArgs),
}

impl Command {
    pub(super) fn threads(&self) -> Option<usize> {
        match self {
            Self::Run(RunCall { limits, .. })
            | Self::Check(CheckCall { limits, .. })
            | Self::Test(TestCall { limits, .. }) => limits.threads,
            _ => None,
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct RunCall {
    #[command(flatten)]
    pub(super) routine: ScriptArgs,
    /// Make the same random choices as the run that printed this number
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Give the performance that `check` printed this token for
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true, conflicts_with = "choose")]
    pub(super) replay: Option<String>,
    /// Fix a free choice; each is used once, in order
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub(super) choose: Vec<(String, String)>,
    /// Be the spectator: see what they see, make their choices and answer the questions
    #[arg(long)]
    pub(super) ask: bool,
    /// Be the performer: supply all that the script works out, for a score
    #[arg(long, conflicts_with_all = ["ask", "replay", "choose"])]
    #[arg(conflicts_with_all = ["trace", "save_deck", "html", "json"])]
    pub(super) rehearse: bool,
    /// Tell each step, and draw the table after it
    #[arg(long)]
    pub(super) trace: bool,
    /// Write the final deck as .txt, .csv, .tsv, .json or .svf
    #[arg(long, value_name = "FILE")]
    pub(super) save_deck: Option<PathBuf>,
    /// Write a page that steps through the performance
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
}

#[derive(Debug, Args)]
pub(super) struct CheckCall {
    #[command(flatten)]
    pub(super) routine: ScriptArgs,
    /// List at most this many solutions of `find` [default: 20, or 1 for a stack]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub(super) solutions: Option<usize>,
    /// Prove nothing, but estimate from this many random performances
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(conflicts_with = "solutions")]
    pub(super) sample: Option<u64>,
    /// Which random performances to sample
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sample")]
    pub(super) seed: u64,
    /// Check again whenever the script or a file that it reads is saved
    #[arg(long, conflicts_with = "text")]
    pub(super) watch: bool,
    /// Tell how the verdict was reached: each engine's work, the reductions, states and time
    #[arg(long)]
    pub(super) stats: bool,
    /// Switch off an engine or a reduction, as `--stats` names it
    #[arg(long, value_name = "NAME", hide = true, value_parser = mechanism)]
    pub(super) without: Vec<Mechanisms>,
    /// Write every odds, average and table for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub(super) csv: Option<PathBuf>,
    /// Write a page that shows the verdict
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
}

#[derive(Debug, Args)]
pub(super) struct TestCall {
    /// Scripts, and folders to search for .trick files
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) settings: Settings,
    /// Only the tests with this in their name or their file's path
    #[arg(long, value_name = "TEXT")]
    pub(super) filter: Option<String>,
    /// Test again whenever a script or a file that it reads is saved
    #[arg(long)]
    pub(super) watch: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(super) junit: Option<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
}

#[derive(Debug, Args)]
pub(super) struct FmtCall {
    /// Scripts, folders to search for .trick files, or - for standard input
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) paths: Vec<PathBuf>,
    /// Change nothing, and exit with 1 if anything would change
    #[arg(long)]
    pub(super) check: bool,
}

#[derive(Clone, Debug, Args)]
pub(super) struct ScriptArgs {
    /// A .trick file, or - for standard input
    #[arg(required_unless_present = "text", conflicts_with = "text")]
    pub(super) script: Option<PathBuf>,
    /// The script itself, in place of a file
    #[arg(short = 'e', value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) text: Option<String>,
    #[command(flatten)]
    pub(super) settings: Settings,
    /// Take this test block in place of the script's body
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub(super) test: Option<String>,
}

#[derive(Clone, Debug, Default, Args)]
pub(super) struct Settings {
    /// Give a constant another value
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub(super) values: Vec<(String, String)>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// Give up after this long [default: 60 for each check, none for a run]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Give up at this much memory
    #[arg(long, value_name = "MIB", default_value_t = Allowance::MEBIBYTES)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    memory: u64,
    /// Use this many threads; no answer depends on it [default: one for each core]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_THREADS))]
    threads: Option<usize>,
}

impl LimitArgs {
    pub(super) fn or(&self, usual: Allowance) -> Allowance {
        Allowance { time: self.timeout.or(usual.time), mebibytes: Some(self.memory) }
    }
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.to_owned()));
    pair.filter(|(name, _)| !name.is_empty()).ok_or("write a name, `=` and a value, as in n=20")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or("write a number of seconds above 0, such as 90 or 0.5")
}

fn mechanism(name: &str) -> Result<Mechanisms, String> {
    Mechanisms::named(name)
        .ok_or_else(|| format!("the names are {}", Mechanisms::all().names().join(", ")))
}
