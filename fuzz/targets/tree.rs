//! Behaviour trees. One that is read must also be printed as the same tree.

#![no_main]

use aggro_recorder::source::{TreeFile, tree_to_xml};

libfuzzer_sys::fuzz_target!(|xml: &str| {
    for tree in aggro_fuzz::accepted(TreeFile::parse(xml)).iter().flat_map(TreeFile::trees) {
        let copy = TreeFile::parse(&tree_to_xml(tree, &[])).expect("a printed tree can be read");
        assert_eq!(copy.main(), Some(tree));
    }
});
