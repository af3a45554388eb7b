//! Test results as JUnit XML, in which a false claim is a failure and a broken script is an error.

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{TestResult, printable};
use crate::outcome::Verdict;

pub(crate) fn junit(results: &[TestResult]) -> Result<String, SerializeError> {
    let mut report = Report::new("patter");
    for of_one_file in results.chunk_by(|one, next| one.file == next.file) {
        let mut suite = TestSuite::new(xml_text(&of_one_file[0].file));
        suite.add_test_cases(of_one_file.iter().map(case));
        report.add_test_suite(suite);
    }
    report.to_string()
}

fn case(result: &TestResult) -> TestCase {
    let mut status = match result.standing() {
        Verdict::Proved => TestCaseStatus::success(),
        Verdict::Refuted => TestCaseStatus::non_success(NonSuccessKind::Failure),
        _ => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    if !result.passed() {
        status
            .set_type(result.verdict.name())
            .set_message(xml_text(&result.message))
            .set_description(xml_text(&result.details.in_reports));
    }
    let mut case = TestCase::new(xml_text(result.name()), status);
    case.set_classname(xml_text(&result.file)).set_time(result.time);
    case.extra.insert("file".into(), xml_text(&result.file).into());
    case.extra.insert("line".into(), result.line.to_string().into());
    case
}

/// XML has no way to write these two characters.
fn xml_text(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
