//! Whole commands, start-up included, on workloads that stress each part of the program.

use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

const WORKLOADS: [(&str, &[&str]); 12] = [
    ("start", &["check", "core/cardiograph.trick"]),
    ("hummer", &["check", "scale/hummer.trick"]),
    ("gilbreath", &["check", "scale/gilbreath.trick"]),
    ("ace-beside-king", &["check", "scale/ace-beside-king.trick"]),
    ("pair-in-five", &["check", "scale/pair-in-five.trick"]),
    ("kruskal-exact", &["check", "scale/kruskal-exact.trick"]),
    ("kruskal-sampled", &["check", "scale/kruskal-sampled.trick", "--sample", "3000000"]),
    ("million-deals", &["run", "scale/million-deals.trick"]),
    ("twenty-faros", &["check", "scale/twenty-faros.trick"]),
    ("fitch-cheney", &["check", "scale/fitch-cheney.trick"]),
    ("faro-100000", &["run", "-e", "deck 100000; repeat 1000 { faro out }; say deck[2]"]),
    ("faro-1000000", &["run", "-e", "deck 1000000; repeat 1000 { faro out }; say deck[2]"]),
];

fn patter(arguments: &[&str]) {
    let output = Command::new(env!("CARGO_BIN_EXE_patter"))
        .args(arguments)
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"))
        .output()
        .expect("patter starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .configure_from_args();
    let mut group = criterion.benchmark_group("patter");
    group.sampling_mode(SamplingMode::Flat);
    for (name, arguments) in WORKLOADS {
        group.bench_function(name, |bencher| bencher.iter(|| patter(arguments)));
    }
    group.finish();
    criterion.final_summary();
}
