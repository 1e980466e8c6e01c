//! The strongest password hash that fits a login, and the search that measures its way there.

mod fit;
mod goal;
mod ranking;
mod search;
mod setting;

pub use goal::Goal;
pub use ranking::PasswordAdvice;
pub use search::next_logins;
pub use setting::Setting;
