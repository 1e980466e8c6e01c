use std::num::NonZeroUsize;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use protocol::{Batch, Frame, Input, Operation, Refusal, Request, Scope, Task};
use strum::VariantArray;

/// The example in `docs/protocol.md`, with its fields in another order.
const RUN: &[u8] = b"run\ntimed 3\n500\ncase 1\n7\nfirst_call 1\n0\nuntimed 1\n2\n\n";

fn parse(mut bytes: &[u8]) -> Result<Request, Refusal> {
    Frame::read(&mut bytes).unwrap().unwrap().try_into()
}

#[test]
fn the_documented_example_reads() {
    let batch = Batch { first_call: 0, untimed: 2, timed: 500, copy: false };
    assert_eq!(parse(RUN), Ok(Request::Run { case: 7, batch }));
}

#[test]
fn an_unknown_field_or_verb_is_unsupported() {
    for bytes in [&b"finish\ncase 1\n7\nextra 1\nx\n\n"[..], b"dance\n\n"] {
        assert!(matches!(parse(bytes), Err(Refusal::Unsupported(_))));
    }
}

#[test]
fn a_damaged_frame_is_an_error() {
    let cuts = (1..RUN.len()).map(|length| &RUN[..length]);
    let damaged: [&[u8]; 5] = [
        b"ok\na 1\nxy\n\n",
        b"ok\na 1\nx\na 1\nx\n\n",
        b"ok\na 99999999999999\n",
        b"ok\r\n\r\n",
        &[b'a'; 10_000],
    ];
    for mut bytes in cuts.chain(damaged) {
        assert!(Frame::read(&mut bytes).is_err());
    }
}

prop_compose! {
    fn tasks()(
        names in ("[a-z0-9-]{1,12}", "[a-z0-9-]{0,12}"),
        operation in prop::sample::select(Operation::VARIANTS),
        scope in prop::sample::select(Scope::VARIANTS),
        bytes in vec(vec(any::<u8>(), 0..40), 6),
        path in prop::option::of("\\PC{1,20}"),
        (no_padding, chunk, tag_bytes) in (any::<bool>(), 0..9_usize, prop::option::of(0..17_usize)),
        parameters in btree_map("memory_kib|iterations|lanes|n|r|p|cost", any::<u64>(), 0..4),
    ) -> Task {
        let [key, iv, aad, input, salt, info] = bytes.try_into().unwrap();
        Task {
            primitive: names.0, mode: names.1, operation, scope, key, iv, aad, no_padding, tag_bytes,
            input: path.map_or(Input::Bytes(input), |path| Input::Path(path.into())),
            salt, info, parameters, output_bytes: tag_bytes,
            chunk_bytes: NonZeroUsize::new(chunk),
            ..Task::default()
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_request_survives_the_wire(case: u32, task in tasks()) {
        let (request, mut wire) = (Request::Prepare { case, task: task.into() }, Vec::new());
        Frame::from(request.clone()).write(&mut wire).unwrap();
        prop_assert_eq!(parse(&wire), Ok(request));
    }

    #[test]
    fn whatever_reads_as_a_frame_is_written_to_read_the_same(at in 0..RUN.len(), byte: u8) {
        let mut changed = RUN.to_vec();
        changed[at] = byte;
        if let Ok(Some(frame)) = Frame::read(&mut &changed[..]) {
            let mut wire = Vec::new();
            frame.write(&mut wire).unwrap();
            prop_assert_eq!(Frame::read(&mut &wire[..]).unwrap(), Some(frame));
        }
    }
}
