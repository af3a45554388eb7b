#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| patter::fuzzing::stack_file(bytes));
