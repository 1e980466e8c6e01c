//! Which jars a Java backend is given, and where Bouncy Castle's is when the user names none.

use std::path::{Path, PathBuf};
use std::{env, fs};

use results::last_part;

use super::version::numbers;

const SYSTEM_BOUNCY_CASTLE: &str = "/usr/share/java/bcprov.jar";
const MAVEN_BOUNCY_CASTLE: &str = ".m2/repository/org/bouncycastle/bcprov-jdk18on";

/// The `WHAT` of a backend that takes jars: `[COMMAND] FILE.jar[#CLASS] [MORE.jar]`.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Jars {
    /// What starts Java, or nothing for the usual.
    pub command: Vec<String>,
    /// The provider's first, and then any that it needs.
    pub files: Vec<PathBuf>,
    pub class: Option<String>,
}

impl Jars {
    pub(super) fn parse(words: &[String]) -> Self {
        let is_jar = |word: &str| !word.starts_with('-') && word.to_lowercase().ends_with(".jar");
        let mut jars = Self::default();
        for word in words {
            match word.rsplit_once('#') {
                _ if is_jar(word) => jars.files.push(word.into()),
                Some((file, class)) if is_jar(file) => {
                    jars.files.push(file.into());
                    jars.class = Some(class.into());
                }
                _ => jars.command.push(word.clone()),
            }
        }
        jars
    }
}

/// The one on the user's class path, or else the newest that Maven has fetched, or the system's.
pub(super) fn bouncy_castle() -> Option<PathBuf> {
    let class_path = env::var_os("CLASSPATH").unwrap_or_default();
    let listed = env::split_paths(&class_path).flat_map(|entry| match entry.parent() {
        Some(folder) if entry.ends_with("*") => entries(&Path::new(".").join(folder)),
        _ => vec![entry],
    });
    let mut releases = entries(&env::home_dir().unwrap_or_default().join(MAVEN_BOUNCY_CASTLE));
    releases.sort_by_key(|folder| numbers(&last_part(folder)));
    let fetched = (releases.into_iter().rev())
        .map(|folder| folder.join(format!("bcprov-jdk18on-{}.jar", last_part(&folder))));
    let is_provider = |file: &PathBuf| {
        last_part(file).starts_with("bcprov") && last_part(file).ends_with(".jar") && file.is_file()
    };
    listed.chain(fetched).chain([SYSTEM_BOUNCY_CASTLE.into()]).find(is_provider)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jars_are_told_from_the_command_and_its_flags() {
        let words = ["/opt/java", "-javaagent:agent.jar", "a#1/p.jar#org.P", "needed.JAR"];
        let expected = Jars {
            command: vec!["/opt/java".into(), "-javaagent:agent.jar".into()],
            files: vec!["a#1/p.jar".into(), "needed.JAR".into()],
            class: Some("org.P".into()),
        };
        assert_eq!(Jars::parse(&words.map(String::from)), expected);
    }
}
