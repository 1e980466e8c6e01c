//! The backend `library`: its rate against a bare loop, and `git bisect` with the example script.

use std::fs;
use std::path::{Path, PathBuf};

use crate::fairness::fastest_batch_ns;
use crate::rig::{self, Rig, loops, row};

const SIZES: [usize; 2] = [64, 16384];
const TURNS: usize = 6;
const COMMITS: usize = 8;
const SLOW_COMMIT: usize = 6;
/// With their padding these are 10 blocks, where a message of 16 KiB has 257.
const EXTRA_BYTES: usize = 9 * 64;

pub(crate) fn measure(rig: &Rig) {
    against_a_bare_loop(rig);
    bisect(rig);
}

fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name)
}

/// The best of each side over several turns, since a busy spell can last a whole turn.
fn against_a_bare_loop(rig: &Rig) {
    fs::copy(example("sha256.c"), rig.path("sha256.c")).unwrap();
    fs::copy(loops().join("own_library.c"), rig.path("own_library.c")).unwrap();
    rig.stdout("cc", "-O2 -shared -fPIC sha256.c -o mine.so");
    rig.stdout("cc", "-O2 -Wall -Werror own_library.c ./mine.so -o own_library");
    let (mut our_ns, mut bare_ns) = ([f64::MAX; 2], [f64::MAX; 2]);
    for _ in 0..TURNS {
        let run = rig.run("sha256 --size 64,16KiB --backend library:mine.so");
        for (at, size) in SIZES.iter().enumerate() {
            let bare = rig.stdout(rig.path("own_library"), &size.to_string());
            bare_ns[at] = bare_ns[at].min(bare.trim().parse().unwrap());
            our_ns[at] = our_ns[at].min(fastest_batch_ns(&run.cases[at]));
        }
    }
    let rates = [0, 1].map(|at| bare_ns[at] / our_ns[at]);
    row(
        "`library` over a bare loop: the example's SHA-256 at 64 B; 16 KiB",
        "0.97 to 1.03",
        format!("{:.2}; {:.2}", rates[0], rates[1]),
        rates.iter().all(|rate| (0.97..=1.03).contains(rate)),
    );
}

/// The example's hash, which also hashes so many bytes in vain.
fn source(commit: usize) -> String {
    let extra_bytes = if commit >= SLOW_COMMIT { EXTRA_BYTES } else { 0 };
    format!(
        r#"/* Commit {commit} */
#define crypto_hash plain_hash
#include "sha256.c"
#undef crypto_hash
static volatile unsigned extra_bytes = {extra_bytes};
int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length) {{
    if (extra_bytes && length >= extra_bytes)
        plain_hash(out, in, extra_bytes);
    return plain_hash(out, in, length);
}}
"#
    )
}

fn bisect(rig: &Rig) {
    let git = |line: &str| {
        let author = "-c user.name=Nobody -c user.email=nobody@example.com";
        rig.stdout("git", &format!("-C repository {author} {line}"))
    };
    rig.stdout("git", "init repository");
    fs::copy(example("sha256.c"), rig.path("repository/sha256.c")).unwrap();
    for commit in 1..=COMMITS {
        fs::write(rig.path("repository/hash.c"), source(commit)).unwrap();
        git("add .");
        git(&format!("commit --message {commit}"));
        if commit == 1 {
            rig.stdout("cc", "-O2 -shared -fPIC repository/hash.c -o good.so");
        }
    }
    git(&format!("bisect start HEAD HEAD~{}", COMMITS - 1));

    // The script starts whichever `cipherbench` is on the PATH.
    fs::create_dir(rig.path("bin")).unwrap();
    fs::copy(rig::program(), rig.path("bin/cipherbench")).unwrap();
    fs::copy(example("bisect.sh"), rig.path("bisect.sh")).unwrap();
    let run = r#"PATH=$PWD/bin:$PATH git -C repository bisect run ../bisect.sh ../good.so \
        'cc -O2 -shared -fPIC hash.c -o "$OUT"' sha256 --size 16KiB"#;
    let is_decided = rig.start("sh", &shlex::try_join(["-c", run]).unwrap()).status.success();
    let named = is_decided.then(|| git("log -1 --format=%s refs/bisect/bad").trim().to_owned());
    row(
        &format!("`examples/bisect.sh` among {COMMITS} commits, of which one adds 4% of work"),
        &format!("names commit {SLOW_COMMIT}"),
        named.as_ref().map_or("names none".into(), |commit| format!("names commit {commit}")),
        named == Some(SLOW_COMMIT.to_string()),
    );
}
