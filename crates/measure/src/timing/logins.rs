//! Times password hashes as logins meet them: in running servers, on any core, and with whatever
//! else the machine is doing.

use std::collections::HashMap;
use std::time::Instant;

use itertools::Itertools;
use results::{Case, Measurement, Outcome, Record, Results};

use super::login_server::LoginServer;
use super::record;
use crate::plan::{Planned, crowding, room_for_hashes};
use crate::verify::Verifier;
use crate::{Fault, Plan, stop};

/// Of the servers that wait for their next turn.
const MOST_IDLE_PROCESSES: usize = 64;
/// How libraries, runtimes and the kernel's killer say that memory ran out. Rust and C++ abort, and
/// a backtrace may push their reason out of the last words.
const SIGNS_OF_NO_MEMORY: [&str; 4] = ["memory", "alloc", "sigkill", "sigabrt"];

/// Given the results so far, and the most memory that the hashes of a case may hold, names the
/// cases to time next. They differ from planned ones only in their parameters.
pub type NextLogins<'a> = &'a dyn Fn(&Results, &dyn Fn(&Case) -> u64) -> Vec<Case>;

impl Plan {
    /// Times each planned case once, and then what `next` asks for, until that is nothing.
    pub fn time_logins(&self, next: NextLogins, progress: &mut dyn FnMut(&Case)) -> Results {
        let mut logins = Logins::new(self);
        let mut due = self.planned.iter().map(|plan| plan.case.clone()).collect_vec();
        stop::stop_at(self.options.time.map(|time| Instant::now() + time));
        while !due.is_empty() && !stop::stopped() {
            for case in due {
                progress(&case);
                logins.time(case);
            }
            due = next(&logins.results, &|case| logins.room_bytes[&self.planned_as(case).case]);
        }
        let mut results = logins.results;
        results.end(stop::stopped().then(stop::cause));
        stop::stop_at(None);
        results.warnings.extend(crowding(&self.planned).into_iter().chain(self.caveats.clone()));
        results.settings.elapsed_ms = self.made.elapsed().as_millis() as u64;
        results
    }

    fn planned_as(&self, case: &Case) -> &Planned {
        let found = self.planned.iter().find(|plan| is_alike(&plan.case, case));
        found.expect("only the parameters differ")
    }
}

fn is_alike(one: &Case, other: &Case) -> bool {
    (&one.algorithm, &one.backend) == (&other.algorithm, &other.backend)
}

struct Logins<'l> {
    plan: &'l Plan,
    verifier: Verifier<'l>,
    /// The one that has waited longest is first. They are kept since a JVM takes seconds to warm.
    servers: Vec<LoginServer<'l>>,
    /// What the hashes may hold, by planned case. It falls when they run out of memory.
    room_bytes: HashMap<&'l Case, u64>,
    results: Results,
}

impl<'l> Logins<'l> {
    fn new(plan: &'l Plan) -> Self {
        let mut results = record::header(plan);
        let specs = plan.planned.iter().map(|own| &own.backend).unique();
        results.backends = specs.map(|spec| plan.backend(spec).record()).collect();
        let room = |own: &'l Planned| {
            let (given, budget) = (plan.options.memory_bytes, plan.memory_bytes);
            (&own.case, room_for_hashes(plan.backend(&own.backend), own.case.jobs, given, budget))
        };
        let room_bytes = plan.planned.iter().map(room).collect();
        let verifier = Verifier::new(&plan.all_backends);
        Self { plan, verifier, servers: Vec::new(), room_bytes, results }
    }

    fn time(&mut self, case: Case) {
        let row = self.results.cases.iter().find(|row| row.case == case);
        let is_first = row.is_none();
        if row.is_some_and(|row| row.measurement().is_none()) {
            return;
        }
        let planned = self.plan.planned_as(&case);
        let timed = self.time_once(planned, &case, is_first);
        let timed = timed.map_err(|fault| self.unless_out_of_memory(fault, planned, &case));
        add(&mut self.results, case, timed);
    }

    /// A server that has met a fault is not kept.
    fn time_once(
        &mut self,
        planned: &'l Planned,
        case: &Case,
        is_first: bool,
    ) -> Result<Measurement, Fault> {
        planned.refusal.clone().map_or(Ok(()), Err)?;
        let backend = self.plan.backend(&planned.backend);
        backend.prove(planned.algorithm)?;
        let place = self.servers.iter().position(|it| is_alike(&it.plan.case, case));
        let server = place.map(|place| self.servers.remove(place));
        let usual_bytes = backend.found()?.launch.footprint.idle_bytes * u64::from(case.jobs);
        let own_bytes = server.as_ref().map_or(usual_bytes, LoginServer::held_bytes);
        let room_bytes = self.room_bytes[&planned.case];
        // Up to two other libraries check a new setting, and each may keep what it needed for that.
        let spare = room_bytes.checked_sub(own_bytes + 3 * hashes_bytes(planned, case));
        self.end_servers_beyond(spare.unwrap_or(0));
        if spare.is_none() {
            self.plan.all_backends.end_idle_workers();
        }
        let mut server = match server {
            Some(server) => server,
            None => LoginServer::start(planned, backend, &mut self.verifier)?,
        };
        let (mut measurement, hashes) = server.time(case, room_bytes)?;
        // Where memory is short, the server makes way for them.
        let server = Some(server).filter(|_| spare.is_some() || !is_first);
        measurement.checked_by =
            self.verifier.confirm_hashes(backend, planned.algorithm, case, &hashes)?;
        self.servers.extend(server);
        Ok(measurement)
    }

    fn end_servers_beyond(&mut self, spare_bytes: u64) {
        while self.servers.iter().map(LoginServer::held_bytes).sum::<u64>() > spare_bytes
            || self.servers.iter().map(LoginServer::processes).sum::<usize>() > MOST_IDLE_PROCESSES
        {
            self.servers.remove(0);
        }
    }

    /// A lack of memory is no fault of the library's, so the search goes on with half as much, or
    /// with what has worked. Not every library names that cause, so it is also assumed where one
    /// that worked with less fails with more. A wrong output is never excused.
    fn unless_out_of_memory(&mut self, fault: Fault, planned: &'l Planned, case: &Case) -> Fault {
        let Fault::Failed(reason) = &fault else { return fault };
        let others = self.results.cases.iter().filter(|row| row.case != *case);
        let worked = others.filter(|row| is_alike(&row.case, case) && row.measurement().is_some());
        let worked = worked.map(|row| hashes_bytes(planned, &row.case)).max();
        let (tried, words) = (hashes_bytes(planned, case), reason.to_lowercase());
        let is_named = tried > 0 && SIGNS_OF_NO_MEMORY.iter().any(|sign| words.contains(sign));
        if !is_named && worked.is_none_or(|worked| tried <= worked) {
            return fault;
        }
        let room = worked.filter(|&worked| worked < tried).unwrap_or(0).max(tried / 2);
        self.room_bytes.insert(&planned.case, room);
        let tried = results::units::size(tried.next_multiple_of(1_000_000));
        Fault::Unsupported(format!("it seems unable to get {tried} of memory: {reason}"))
    }
}

fn hashes_bytes(planned: &Planned, case: &Case) -> u64 {
    planned.algorithm.memory_bytes(&case.parameters) * u64::from(case.jobs)
}

/// Timings are numbered through the whole search.
fn add(results: &mut Results, case: Case, mut timed: Result<Measurement, Fault>) {
    let made = results.cases.iter().filter_map(Record::measurement).flat_map(|own| &own.samples);
    if let Ok(new) = &mut timed {
        new.samples[0].pass = made.map(|it| it.pass + 1).max().unwrap_or(0);
    }
    let place = results.cases.iter().position(|row| row.case == case).unwrap_or_else(|| {
        results.cases.push(Record::new(case, Outcome::cut(stop::cause().cause())));
        results.cases.len() - 1
    });
    record::add(&mut results.cases[place].outcome, timed);
}
