//! The published schema of the study file.

use std::fs;
use std::path::Path;

use study_file::StudyFile;

#[test]
fn the_published_schema_is_current_and_the_built_in_studies_follow_it() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let path = project.join("docs/study.schema.json");
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(&path, StudyFile::schema()).unwrap();
    }
    let published = fs::read_to_string(path).unwrap();
    assert!(published == StudyFile::schema(), "run the tests with UPDATE_SCHEMAS=1");
    let schema = jsonschema::validator_for(&serde_json::from_str(&published).unwrap()).unwrap();
    let is_valid = |text: &str| schema.is_valid(&toml::from_str(text).unwrap());
    for file in fs::read_dir(project.join("studies")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(is_valid(&text) && !is_valid(&text.replace("backends", "backend")), "{text}");
    }
}
