//! Modules depend one way, as `docs/architecture.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

/// Any module may use those of these that come before it.
const BASE: [&str; 7] = ["support", "effort", "places", "diagnostic", "syntax", "builtins", "ir"];

/// Each other module, and what it may use besides.
const LAYERS: [(&str, &str); 17] = [
    ("expand", "similix"),
    ("semantics", ""),
    ("standard", "semantics"),
    ("grammar", ""),
    ("text", "grammar"),
    ("analysis", "semantics standard grammar text"),
    ("similix", "grammar"),
    ("tidying", "grammar"),
    ("cogen", "similix expand"),
    ("claims", "expand semantics standard grammar text"),
    ("size", "semantics standard grammar analysis claims"),
    ("scope", "semantics standard grammar analysis claims"),
    ("normalize", "standard"),
    ("validate", "standard"),
    (
        "driver",
        "expand semantics standard grammar text analysis similix tidying cogen claims size scope normalize validate",
    ),
    ("report", "similix standard grammar text cogen claims size driver"),
    ("api", "standard grammar text size scope claims driver report"),
];

/// The module's own files, without its tests.
fn files(path: &Path) -> Vec<PathBuf> {
    if path.file_stem().unwrap() == "tests" {
        return Vec::new();
    }
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_none() => vec![path.with_extension("rs")],
        Err(_) if path.extension().unwrap() == "rs" => vec![path.into()],
        Err(_) => Vec::new(),
    }
}

/// The first name of each path from the crate's root, outside comments and inline tests.
fn used(text: &str) -> Vec<&str> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let paths = code.filter(|line| !line.trim().starts_with("//"));
    let names = paths.flat_map(|line| line.split("crate::").skip(1)).flat_map(|path| {
        let group = path.strip_prefix('{').and_then(|rest| rest.split('}').next());
        group.map_or(vec![path], |group| group.split(", ").collect())
    });
    names.map(|name| name.split(|c: char| !c.is_alphanumeric()).next().unwrap()).collect()
}

#[test]
fn each_module_uses_only_what_is_beneath_it() {
    let base = BASE.iter().enumerate().map(|(index, &name)| (name, BASE[..index].to_vec()));
    let others = LAYERS.map(|(name, own)| (name, own.split(' ').chain(BASE).collect()));
    for (module, allowed) in base.chain(others) {
        for file in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)) {
            for name in used(&fs::read_to_string(&file).unwrap()) {
                assert!(name == module || allowed.contains(&name), "{file:?} uses `{name}`");
            }
        }
    }
}

/// The verifier's worth is that it shares nothing with the solver but the transfer functions.
#[test]
fn no_part_of_the_analysis_uses_its_engine_and_only_two_evaluate() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/analysis");
    for part in ["domain", "transfer", "policy", "solution", "verify", "extract"] {
        for file in files(&root.join(part)) {
            let text = fs::read_to_string(&file).unwrap();
            assert!(!text.contains("engine::"), "{file:?} uses the engine");
            let may_evaluate = matches!(part, "transfer" | "verify");
            assert!(may_evaluate || !text.contains("Setting"), "{file:?} evaluates");
        }
    }
}

/// Other modules name Similix's forms only through `similix::forms`, and the expander only in its
/// one hook.
#[test]
fn only_similix_knows_its_dialect() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in files(&source).into_iter().filter(|file| !file.starts_with(source.join("similix")))
    {
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for name in ["\"_sim-", "\"defprim", "\"defconstr", "\"loadt", "\"casematch", "\"sim\""] {
            assert!(!code.contains(name), "{file:?} spells {name}");
        }
        let is_hook = file.ends_with("guest.rs") || !file.starts_with(source.join("expand"));
        assert!(is_hook || !used(&text).contains(&"similix"), "{file:?} uses `similix`");
    }
}
