//! The program as its users run it. One test program, since each one more is one more to link.

mod check;
mod compare;
mod compatibility;
mod conformance;
mod doc_tables;
mod fairness;
mod faults;
mod finding_backends;
mod frozen_figures;
mod harness;
mod history;
mod limits;
mod loaded_libraries;
mod modes;
mod parameters;
mod recommend;
mod recommend_password;
mod report;
mod report_formats;
mod report_output;
mod run;
mod runtimes;
mod study;
mod study_claims;
mod study_report;
mod terminal;
