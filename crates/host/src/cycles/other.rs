//! The hardware's count of cycles is read on Linux only.

pub enum CycleCounter {}

impl CycleCounter {
    pub fn start(_process: u32) -> Result<Self, String> {
        Err("the hardware cycle counter is read on Linux only".into())
    }

    pub fn stop(self) -> Option<u64> {
        match self {}
    }
}
