//! The code's imports point one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

/// Each may import the crate's loose files, and the folders before it.
const FOLDERS_OF_MEASURE: [&str; 7] =
    ["worker", "backend", "inputs", "verify", "plan", "timing", "modes"];
const FOLDERS_OF_BACKENDS: [&str; 3] = ["adapter", "libraries", "serving"];

/// The names that lead to a module or an item. The crate's root has none.
type Names = Vec<String>;
type Imports = BTreeMap<Names, BTreeSet<Names>>;

#[derive(Default)]
struct File {
    paths: Vec<Names>,
    /// Passing a name on is no import: whoever takes it imports the file that defines it.
    exports: BTreeMap<String, Names>,
}

impl File {
    fn note(&mut self, tree: &UseTree, mut path: Names, is_export: bool) {
        let (name, known_as) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.note(&step.tree, path, is_export);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.note(tree, path.clone(), is_export));
            }
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(last) => (&last.ident, &last.ident),
            UseTree::Rename(last) => (&last.ident, &last.rename),
        };
        path.push(name.to_string());
        if is_export {
            self.exports.insert(known_as.to_string(), path);
        } else {
            self.paths.push(path);
        }
    }
}

impl Visit<'_> for File {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.note(&item.tree, Vec::new(), !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 && path.leading_colon.is_none() {
            self.paths.push(path.segments.iter().map(|step| step.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// Modules within a file hold its tests.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}

fn parse(source: &str) -> File {
    let mut file = File::default();
    file.visit_file(&syn::parse_file(source).unwrap());
    file
}

fn read(folder: &Path, module: &[String], files: &mut BTreeMap<Names, File>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let is_folders_own = ["mod", "lib", "main"].contains(&&*name);
        let own = if is_folders_own { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read(&path, &own, files);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            files.insert(own, parse(&fs::read_to_string(path).unwrap()));
        }
    }
}

/// The file that defines what `path` names in the file `at`. For another crate's, that is `at`.
fn resolve(files: &BTreeMap<Names, File>, mut at: Names, path: &[String]) -> Names {
    for (step, name) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(name)].concat();
        match (name.as_str(), files[&at].exports.get(name)) {
            ("self", _) => {}
            ("crate", _) => at.clear(),
            ("super", _) => _ = at.pop(),
            _ if files.contains_key(&child) => at = child,
            (_, Some(origin)) if step > 0 => return resolve(files, at, origin),
            _ => break,
        }
    }
    at
}

fn imports(files: &BTreeMap<Names, File>) -> Imports {
    let of = |(own, file): (&Names, &File)| {
        let all = file.paths.iter().map(|path| resolve(files, own.clone(), path));
        (own.clone(), all.filter(|other| other != own).collect())
    };
    files.iter().map(of).collect()
}

fn imports_in(package: &Path) -> Imports {
    let mut files = BTreeMap::new();
    read(&package.join("src"), &[], &mut files);
    imports(&files)
}

/// Takes away the files at either end of a chain of imports, until only circles are left.
fn circles(mut imports: Imports) -> Vec<String> {
    loop {
        let all = imports.clone();
        imports.retain(|file, used| {
            used.retain(|other| all.contains_key(other));
            !used.is_empty() && all.values().any(|used| used.contains(file))
        });
        if imports == all {
            let pairs = all.iter().flat_map(|(file, used)| used.iter().map(move |to| (file, to)));
            return pairs
                .map(|(file, to)| format!("/{} -> /{}", file.join("/"), to.join("/")))
                .collect();
        }
    }
}

fn project() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

#[test]
fn a_circle_is_found_even_through_a_name_that_the_root_passes_on() {
    let files = BTreeMap::from([
        (vec![], parse("pub use a::A;")),
        (vec!["a".into()], parse("fn f() { super::b::g() }")),
        (vec!["b".into()], parse("use crate::{A, c::C};")),
        (vec!["c".into()], parse("use std::fs;")),
    ]);
    assert_eq!(circles(imports(&files)), ["/a -> /b", "/b -> /a"]);
}

#[test]
fn no_files_of_a_crate_import_each_other() {
    let crates = fs::read_dir(project().join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let found = crates.chain([project()]).map(|package| (circles(imports_in(&package)), package));
    let found: Vec<_> = found.filter(|(circles, _)| !circles.is_empty()).collect();
    assert!(found.is_empty(), "{found:#?}");
}

fn assert_no_folder_imports_a_later_one(package: &str, folders: &[&str]) {
    let source = project().join(package);
    let place = |file: &Names| {
        let folder = file.first().filter(|name| source.join("src").join(name).is_dir())?;
        Some(folders.iter().position(|listed| listed == folder).expect(folder))
    };
    let imports = imports_in(&source);
    assert!(imports.values().flatten().count() > 50);
    for (file, used) in &imports {
        for other in used {
            assert!(place(other) <= place(file), "{file:?} imports {other:?}");
        }
    }
}

#[test]
fn no_folder_of_measure_imports_a_later_one() {
    assert_no_folder_imports_a_later_one("crates/measure", &FOLDERS_OF_MEASURE);
}

#[test]
fn no_folder_of_backends_imports_a_later_one() {
    assert_no_folder_imports_a_later_one("crates/backends", &FOLDERS_OF_BACKENDS);
}
