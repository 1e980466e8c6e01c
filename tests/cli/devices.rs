//! The `opencl` backend on a CPU's device, and what reports say of devices, for times that we chose.

use std::path::Path;

use results::{Case, Operation, Record, Results};
use study_file::StudyFile;

use crate::harness::*;

const MB: u64 = 1_000_000;

#[test]
fn the_kernel_conforms_wherever_its_table_is() {
    for place in ["local", "constant", "global"] {
        let backend = format!("opencl:cpu+{place}-tables");
        if have_backend(&backend) {
            let rows = Sandbox::new().csv(&format!("check --backend {backend}")).rows(0);
            let ragged = rows.iter().find(|row| row["source"] == "ragged messages").unwrap();
            // Three key sizes and ten lengths, in CTR and ECB both ways and in CBC one way.
            assert_eq!(number(ragged, "passed"), 150.0, "{rows:?}");
            assert_eq!((&*rows[0]["source"], &*rows[0]["passed"]), ("protocol", "6"));
        }
    }
}

#[test]
fn a_message_of_many_pieces_is_checked_and_its_kernel_and_copies_are_timed() {
    if have_backend("opencl:cpu") {
        let sandbox = Sandbox::new();
        let line =
            "run aes-256-ctr aes-256-ecb aes-256-cbc --size 1100001 --backend opencl:cpu -o a.json";
        for row in sandbox.csv(line).rows(0) {
            match (&*row["algorithm"], &*row["operation"]) {
                ("aes-256-cbc", "encrypt") => {
                    assert!(row["reason"].contains("waits for"), "{row:?}")
                }
                _ => assert!(
                    row["status"] == "measured" && row["checked_by"] != "vectors",
                    "{row:?}"
                ),
            }
        }
        let rows = sandbox.csv("report a.json --table devices").rows(0);
        assert_eq!(rows.len(), 5);
        for row in rows {
            assert!(
                number(&row, "kernel_bytes_per_second") > 0.0 && number(&row, "copies_share") > 0.0
            );
        }
        assert!(sandbox.out("report a.json").replace('\n', " ").contains("the CPU device"));
    }
}

#[test]
fn a_device_that_is_not_there_is_named_with_those_that_are() {
    if have_backend("opencl:cpu") {
        for (what, reason) in
            [("Z80 Ultra", "no device `z80 ultra`, only the"), ("+rom", "+local-tables")]
        {
            let rows =
                Sandbox::new().csv(&format!("list backends --backend 'opencl:{what}'")).rows(0);
            assert!(rows[0]["reason"].contains(reason), "{rows:?}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_gpu_nothing_stands_in_for_one() {
    if !have_backend("opencl:cpu") {
        return;
    }
    // The loader is shown the CPU's driver alone.
    let only_pocl = "export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd";
    for flags in ["--size 16MiB", "--size 64 --backend opencl:cpu"] {
        let line = format!("study aes-on-gpu {flags} --table claims --format csv");
        let rows = Sandbox::new().run_after(only_pocl, &line).rows(0);
        assert_eq!(rows.iter().map(|row| &*row["here"]).collect::<Vec<_>>(), ["not testable"; 3]);
        assert!(rows[2]["finding"].contains("OpenCL"), "{rows:?}");
    }
}

fn ctr(bytes: u64, backend: &str) -> Case {
    Case::new("aes-128-ctr", Operation::Encrypt, bytes, backend)
}

fn on_device(case: Case, ns: f64, kernel_ns: u64) -> Record {
    changed(timed(case, ns), |measured| {
        for sample in &mut measured.samples {
            sample.kernel_ns = Some(sample.calls * kernel_ns);
            sample.memcpy_ns = vec![(sample.calls as f64 * 0.9 * ns) as u64];
        }
    })
}

/// At 1, 2 and 3 MB, against CPU backends of which the better takes 1 ms.
fn against_cpu(device_ms: [f64; 3]) -> Results {
    let size = |(bytes, ms): (u64, f64)| {
        [
            on_device(ctr(bytes, "opencl"), ms * 1e6, 100_000),
            timed(ctr(bytes, "ring"), 5e6),
            timed(ctr(bytes, "openssl"), 1e6),
        ]
    };
    run_of([MB, 2 * MB, 3 * MB].into_iter().zip(device_ms).flat_map(size))
}

#[test]
fn the_report_gives_the_size_from_which_the_device_wins_or_that_it_never_does() {
    for (device_ms, finding) in [
        ([2.0, 0.8, 0.5], "backend from 2 MB. At 3 MB it has 2.00× the speed of openssl"),
        ([0.5, 2.0, 0.5], "backend from 3 MB"),
        ([0.5, 2.0, 2.0], "backend at 1 MB, but not surely above"),
        ([4.0, 2.0, 1.0], "never beats the best CPU backend"),
    ] {
        let report = saved(&[&against_cpu(device_ms)]).out("report a.json --format md");
        assert!(report.contains(finding), "{report}");
    }
    let rows = saved(&[&against_cpu([2.0, 0.8, 0.5])]).csv("report a.json --table devices").rows(0);
    assert_eq!((&*rows[0]["cpu_backend"], &*rows[0]["verdict"]), ("openssl", "slower"));
    assert_near(&rows[0]["kernel_bytes_per_second"], 10e9);
    assert_near(&rows[0]["copies_share"], 0.9);
}

#[test]
fn claims_about_the_kernel_leave_the_copies_out() {
    let text = std::fs::read_to_string(project("studies/aes-on-gpu.toml")).unwrap();
    let mut study = StudyFile::parse(&text, Path::new("")).unwrap().study;
    let places = [
        ("opencl:gpu", 100),
        ("opencl:gpu+constant-tables", 900),
        ("opencl:gpu+global-tables", 200),
    ];
    let mut results =
        run_of(places.map(|(label, kernel_ns)| on_device(ctr(MB, label), 1e6, kernel_ns)));
    study.experiments[1].cases = vec![0, 1, 2];
    results.study = Some(study);
    let rows = saved(&[&results]).csv("report a.json --table claims").rows(0);
    assert_eq!(rows[1]["here"], "holds");
    assert!(rows[1]["finding"].contains("2.00 times the kernel time"), "{rows:?}");
}

#[test]
fn a_device_is_never_advised() {
    Sandbox::new().run("recommend ssh --backend opencl").assert_refused("not constant-time");
    let costs = |backend, ns| {
        let mac = Case::new("hmac-sha256", Operation::Mac, 32768, backend);
        let back = Case { operation: Operation::Decrypt, ..ctr(32768, backend) };
        [mac, ctr(32768, backend), back].map(|case| timed(case, ns))
    };
    let mut results = run_of([costs("gpu", 1e3), costs("cpu", 9e3)].concat());
    let choice = |results: &Results| {
        saved(&[results]).csv("recommend ssh --from a.json").rows(0)[0]["backend"].clone()
    };
    assert_eq!(choice(&results), "gpu");
    results.backends[0].name = "opencl".into();
    assert_eq!(choice(&results), "cpu");
}
