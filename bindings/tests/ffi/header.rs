use std::collections::BTreeSet;

use super::{csharp, in_bindings, read};

#[test]
fn the_header_and_the_csharp_declarations_are_current() {
    let config = cbindgen::Config::from_file(in_bindings("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(in_bindings("src/lib.rs"));
    let (bindings, mut header) = (builder.generate().unwrap(), Vec::new());
    bindings.write(&mut header);
    let declarations = csharp::generate(&bindings).into_bytes();
    for (file, generated) in [("include/aggro.h", header), ("unity/Runtime/Declarations.cs", declarations)] {
        if std::env::var_os("AGGRO_UPDATE_HEADER").is_some() {
            std::fs::write(in_bindings(file), &generated).unwrap();
        }
        let is_current = read(&in_bindings(file)).as_bytes() == generated;
        assert!(is_current, "{file} is stale; run `AGGRO_UPDATE_HEADER=1 cargo test -p aggro-ffi`");
    }
}

#[test]
fn the_csharp_package_calls_every_function() {
    let files = std::fs::read_dir(in_bindings("unity/Runtime")).unwrap().map(|file| file.unwrap().path());
    let code: String = files.filter(|path| path.is_file()).map(|path| read(&path)).collect();
    for declared in code.split("static extern ").skip(1) {
        let name = declared.split([' ', '(']).nth(1).unwrap();
        assert!(code.matches(&format!("{name}(")).count() > 1, "no C# method calls {name}");
    }
}

#[test]
fn what_a_game_can_call_in_rust_it_can_call_in_c_by_the_same_name() {
    let (header, mut rust_only) = (read(&in_bindings("include/aggro.h")), BTreeSet::new());
    for file in std::fs::read_dir(in_bindings("../recorder/src/game")).unwrap() {
        let source = read(&file.unwrap().path());
        for (opening, prefix) in [("\nimpl Game {", ""), ("\nimpl Builder {", "builder_")] {
            let blocks = source.split(opening).skip(1).filter_map(|rest| rest.split("\n}").next());
            let methods = blocks.flat_map(|block| block.split("pub fn ").skip(1));
            let names =
                methods.filter_map(|method| Some(format!("{prefix}{}", method.split(['(', '<']).next()?)));
            rust_only.extend(names.filter(|name| !header.contains(&format!(" aggro_{name}("))));
        }
    }
    // C has no methods, overloads or iterators, and a function for each option.
    let spelled_otherwise = ["builder", "builder_options", "builder_start", "intents", "set"];
    let of_rust_types = ["actor", "builder_extensions", "builder_record_to", "world"];
    assert_eq!(rust_only, spelled_otherwise.into_iter().chain(of_rust_types).map(String::from).collect());
}
