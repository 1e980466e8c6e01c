//! One running nginx: starts it, reads its CPU time, and stops it.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use host::CpuClock;
use protocol::{Fields, Reply};
use tempfile::TempDir;

use super::configuration::{self, Site};
use super::program::Nginx;
use crate::adapter::message::files;
use crate::adapter::refusal::{Result, failed, unsupported};

const LOG_FILE: &str = "log";
const BETWEEN_LOOKS: Duration = Duration::from_micros(20);

pub(super) struct Server {
    process: Child,
    address: SocketAddr,
    folder: TempDir,
}

impl Server {
    /// Returns once it is this nginx that listens, so that no other program is ever connected to.
    pub(super) fn start(nginx: &Nginx, site: &Site) -> Result<Self> {
        let folder = host::private_folder("cipherbench-nginx-")?;
        // Without a master process, nginx crashes on an inherited socket, so it binds a free port.
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .and_then(|listener| listener.local_addr())
            .map_err(|error| failed(format!("cannot listen on 127.0.0.1: {error}")))?;
        site.write(folder.path(), address.port(), nginx.build()?)?;
        let mut command = nginx.command();
        command.arg("-p").arg(folder.path()).args(["-c", configuration::FILE]);
        command.stdin(Stdio::null()).stdout(Stdio::null());
        command.stderr(files::create(&folder.path().join(LOG_FILE))?);
        let process = host::spawn_for_worker(&mut command)
            .map_err(|error| failed(format!("cannot start nginx: {error}")))?;
        let mut server = Self { process, address, folder };
        server.wait_until_it_listens(&site.handshake.group)?;
        Ok(server)
    }

    /// It writes its id after it has bound its port. The coordinator's timeout ends the wait.
    fn wait_until_it_listens(&mut self, group: &str) -> Result<()> {
        while !self.read(configuration::PID_FILE).ends_with('\n') {
            if let Some(status) = self.process.try_wait()? {
                let log = self.read(LOG_FILE);
                return match log.lines().find_map(|line| line.split_once("[emerg] ")) {
                    Some((_, why)) if why.contains("SSL_CTX_set1_curves_list") => {
                        unsupported(format!("nginx's OpenSSL has no group {group}"))
                    }
                    Some((_, why)) => Err(failed(format!("nginx did not start: {why}"))),
                    None => Err(failed(format!("nginx ended with {status}"))),
                };
            }
            thread::sleep(Duration::from_millis(1));
        }
        match self.read(configuration::PID_FILE).trim() == self.process.id().to_string() {
            true => Ok(()),
            false => Err(failed("the command's CPU time is not nginx's; start nginx with `exec`")),
        }
    }

    /// Empty until nginx has written it.
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }

    pub(super) fn connect(&self) -> Result<TcpStream> {
        let socket = TcpStream::connect(self.address)?;
        socket.set_nodelay(true)?;
        Ok(socket)
    }

    /// Has nginx take turns with the client on the core that the coordinator chose and probes.
    pub(super) fn join_this_core(&self) {
        if let Some(core) = host::current_core() {
            let _it_is_timed_anywhere = host::pin(self.process.id(), &[core]);
        }
    }

    /// The reply to a `run` that came at `asked`, and whose timed calls began at `before`. All the
    /// time that nginx did not use counts as the client's.
    pub(super) fn time_spent(&mut self, asked: Instant, before: CpuClock) -> Reply {
        let after = self.clock_at_rest()?;
        let spent = |clock: fn(CpuClock) -> u64| clock(after).saturating_sub(clock(before));
        let total_ns = spent(|clock| clock.total_ns);
        let in_kernel = spent(|clock| clock.sampled_ns.saturating_sub(clock.sampled_user_ns));
        let system_ns = in_kernel.min(total_ns);
        let peak_bytes = host::memory(self.process.id()).map_or(0, |memory| memory.peak_bytes);
        Ok(Fields::default()
            .with("wall_ns", total_ns)
            .with("peer_ns", asked.elapsed().as_nanos().saturating_sub(total_ns.into()))
            .with("user_ns", total_ns - system_ns)
            .with("system_ns", system_ns)
            .with("peak_memory_bytes", peak_bytes))
    }

    /// nginx tidies up after its last byte has gone, and the clock of a running process lags by up
    /// to a tick. Since we always sleep, the coordinator takes none of our waiting off its time.
    pub(super) fn clock_at_rest(&mut self) -> Result<CpuClock> {
        let id = self.process.id();
        loop {
            thread::sleep(BETWEEN_LOOKS);
            if let Some(status) = self.process.try_wait()? {
                return Err(failed(format!("nginx ended with {status}")));
            }
            if host::sleeps(id, id).is_none_or(|sleeps| sleeps.is_asleep) {
                return host::cpu_clock(id).ok_or_else(|| failed("cannot read nginx's CPU time"));
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _it_may_have_ended = self.process.kill().and_then(|()| self.process.wait());
    }
}
