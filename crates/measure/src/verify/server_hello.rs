//! Reads what kind of handshake a server chose from its hello, which is not encrypted
//! (RFC 8446, 4.1.3).

const PRE_SHARED_KEY: u16 = 41;
const SUPPORTED_VERSIONS: u16 = 43;
const KEY_SHARE: u16 = 51;
const TLS_1_3: u16 = 0x0304;
const GROUPS: [(u16, &str); 3] = [(0x1d, "x25519"), (0x17, "p256"), (0x11ec, "x25519-ml-kem-768")];

#[derive(Debug, PartialEq)]
pub(super) struct ServerHello {
    /// Empty for one that we do not measure, and for a resumption without a new key exchange.
    pub group: &'static str,
    pub resumes: bool,
}

impl ServerHello {
    pub(super) fn of_tls13(sent: &[u8]) -> Option<Self> {
        // A handshake record that holds a ServerHello, and then its version and its random bytes.
        let [22, _, _, _, _, 2, _, _, _, rest @ ..] = sent else { return None };
        let (&session_id_bytes, rest) = rest.get(34..)?.split_first()?;
        // The suite and the compression method come after the session id.
        let mut extensions = take_vector(&mut rest.get(usize::from(session_id_bytes) + 3..)?)?;
        let (mut hello, mut version) = (Self { group: "", resumes: false }, None);
        while let Some(kind) = take_number(&mut extensions) {
            match (kind, take_number(&mut take_vector(&mut extensions)?)) {
                (SUPPORTED_VERSIONS, number) => version = number,
                (PRE_SHARED_KEY, _) => hello.resumes = true,
                (KEY_SHARE, number) => {
                    let known = GROUPS.iter().find(|(code, _)| Some(*code) == number);
                    hello.group = known.map_or("", |(_, name)| name);
                }
                _ => {}
            }
        }
        (version == Some(TLS_1_3)).then_some(hello)
    }
}

fn take_number(bytes: &mut &[u8]) -> Option<u16> {
    Some(u16::from_be_bytes(bytes.split_off(..2)?.try_into().ok()?))
}

fn take_vector<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::from(take_number(bytes)?);
    bytes.split_off(..length)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From RFC 8448, section 3.
    const FULL: &str = "160303005a020000560303a6af06a4121860dc5e6e60249cd34c95930c8ac5cb1434dac155772ed3\
        e2692800130100002e00330024001d0020c9828876112095fe66762bdbf7c672e156d6cc253b833df1dd69b1b04e\
        751f0f002b00020304";

    #[test]
    fn the_hello_of_the_standards_example_is_read_and_no_part_of_it() {
        let sent = hex::decode(FULL).unwrap();
        assert_eq!(
            ServerHello::of_tls13(&sent),
            Some(ServerHello { group: "x25519", resumes: false })
        );
        assert!((0..sent.len()).all(|end| ServerHello::of_tls13(&sent[..end]).is_none()));
    }
}
