use std::collections::{BTreeMap, BTreeSet};

use super::{in_bindings, read};

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(in_bindings("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(in_bindings("src/lib.rs"));
    let (path, mut generated) = (in_bindings("include/aggro.h"), Vec::new());
    bindings.generate().unwrap().write(&mut generated);
    if std::env::var_os("AGGRO_UPDATE_HEADER").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(read(&path).as_bytes() == generated, "run `AGGRO_UPDATE_HEADER=1 cargo test -p aggro-ffi`");
}

/// The code of a C or C# file, without its comments.
fn code(path: &str) -> String {
    read(&in_bindings(path)).lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// Each function's parameters, as they travel: a pointer, or a number of some kind.
fn functions(code: &str) -> BTreeMap<&str, Vec<&'static str>> {
    let travels_as = |parameter: &str| match parameter.split_whitespace().next() {
        _ if parameter.contains(['*', '[']) => Some("pointer"),
        Some("out") => Some("pointer"),
        Some("double") => Some("double"),
        Some("uint64_t" | "AggroGame" | "AggroBuilder" | "long" | "ulong") => Some("64 bits"),
        Some("uint32_t" | "uint" | "Flow" | "Status") => Some("32 bits"),
        Some("bool" | "byte") => Some("8 bits"),
        Some("void") | None => None,
        Some(other) => panic!("how does `{other}` travel?"),
    };
    (code.split(';').filter(|statement| !statement.contains("throw")))
        .filter_map(|statement| statement.rsplit_once("aggro_")?.1.strip_suffix(')')?.split_once('('))
        .map(|(name, parameters)| (name, parameters.split(',').filter_map(travels_as).collect()))
        .collect()
}

#[test]
fn csharp_declares_every_function_as_the_header_does() {
    let (header, csharp) = (code("include/aggro.h"), code("unity/Runtime/Native.cs"));
    assert_eq!(functions(&header)["place"], ["64 bits", "64 bits", "double", "double", "double"]);
    assert_eq!(functions(&header), functions(&csharp));
}

/// Every `NAME = 7,` and `#define NAME 7`, without case or underscores. `prefix_of` gives what the
/// names after a line start with.
fn constants(path: &str, prefix_of: impl Fn(&str) -> Option<&'static str>) -> BTreeMap<String, u32> {
    let (mut found, mut prefix) = (BTreeMap::new(), "");
    for line in read(&in_bindings(path)).lines() {
        prefix = prefix_of(line).unwrap_or(prefix);
        let words: Vec<_> = line.trim_end_matches([',', ';']).split_whitespace().collect();
        if let ["#define", name, value] | [.., name, "=", value] = words[..]
            && let (true, Ok(value)) = (name.starts_with(char::is_uppercase), value.parse())
        {
            found.insert(format!("{prefix}{name}").replace('_', "").to_lowercase(), value);
        }
    }
    found
}

#[test]
fn csharp_has_every_constant_as_the_header_does() {
    let prefixes = [
        ("enum IntentKind", "AggroIntent"),
        ("enum CueKind", "AggroCue"),
        ("enum Status", "AggroStatus"),
        ("enum Flow", "AggroFlow"),
        ("namespace", "Aggro"),
    ];
    let prefix_of = |line: &str| Some(prefixes.iter().find(|(opening, _)| line.contains(opening))?.1);
    let of_file = |file| constants(&format!("unity/Runtime/{file}.cs"), prefix_of);
    let csharp: BTreeMap<_, _> =
        ["AggroException", "Intent", "Native"].into_iter().flat_map(of_file).collect();
    assert_eq!(csharp["aggrocuecastlanded"], 2);
    assert_eq!(constants("include/aggro.h", |_| None), csharp);
}

#[test]
fn what_a_game_can_call_in_rust_it_can_call_in_c_by_the_same_name() {
    let header = code("include/aggro.h");
    let (in_c, mut rust_only) = (functions(&header), BTreeSet::new());
    for file in std::fs::read_dir(in_bindings("../recorder/src/game")).unwrap() {
        let source = read(&file.unwrap().path());
        for (opening, prefix) in [("\nimpl Game {", ""), ("\nimpl Builder {", "builder_")] {
            let blocks = source.split(opening).skip(1).filter_map(|rest| rest.split("\n}").next());
            let methods = blocks.flat_map(|block| block.split("pub fn ").skip(1));
            let names =
                methods.filter_map(|method| Some(format!("{prefix}{}", method.split(['(', '<']).next()?)));
            rust_only.extend(names.filter(|name| !in_c.contains_key(name.as_str())));
        }
    }
    // C has no methods, overloads or iterators, and a function for each option.
    let spelled_otherwise = ["builder", "builder_options", "builder_start", "intents", "set"];
    let of_rust_types = ["builder_extensions", "builder_record_to", "world"];
    assert_eq!(rust_only, spelled_otherwise.into_iter().chain(of_rust_types).map(String::from).collect());
}
