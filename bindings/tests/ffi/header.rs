use std::collections::BTreeMap;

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
        Some("uint64_t" | "AggroGame" | "AggroConfig" | "long" | "ulong") => Some("64 bits"),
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
