//! A code block in the manual that follows `<!-- from: PATH -->` is a run of that file's lines, and
//! so is code that gets compiled. Indentation aside; a line `// ...` skips any number of lines.

use super::{in_bindings, read};

fn is_excerpt(excerpt: &str, file: &str) -> bool {
    let lines =
        |text: &str| text.trim().lines().map(|line| format!("\n{}\n", line.trim())).collect::<String>();
    let file = lines(file);
    let mut runs = excerpt.split("// ...").map(lines);
    runs.try_fold(file.as_str(), |rest, run| Some(rest.split_once(&run)?.1)).is_some()
}

#[test]
fn an_excerpt_is_whole_lines_in_order() {
    let file = "a\n  b\nc\n\nd\n";
    assert!(is_excerpt("b\nc", file) && is_excerpt("a\n  // ...\nd", file));
    assert!(!is_excerpt("a\nc", file) && !is_excerpt("d\n// ...\na", file) && !is_excerpt("b", "abc"));
}

#[test]
fn the_manual_quotes_its_examples_truly() {
    let mut quoted = 0;
    for page in std::fs::read_dir(in_bindings("../docs")).unwrap().map(|entry| entry.unwrap().path()) {
        let text =
            if page.extension().is_some_and(|extension| extension == "md") { read(&page) } else { continue };
        for after in text.split("<!-- from: ").skip(1) {
            let (path, rest) = after.split_once(" -->").unwrap();
            let block = rest.split("```").nth(1).and_then(|fenced| fenced.split_once('\n')).unwrap().1;
            let file = read(&in_bindings("..").join(path));
            assert!(is_excerpt(block, &file), "{}: this is not in {path}:\n{block}", page.display());
            quoted += 1;
        }
    }
    assert!(quoted > 0);
}
