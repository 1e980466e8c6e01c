//! Windows has none of the limits and signals that Unix needs these for.

pub fn allow_many_pipes() {}

pub fn survive_file_size_limit() {}

pub fn respecting_nohup<T>(set_handlers: impl FnOnce() -> T) -> T {
    set_handlers()
}
