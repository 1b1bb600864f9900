//! The commands that reports suggest.

use crate::describe::Plain;

/// `text` as one argument. Double quotes work in every shell, but do not stop expansion.
pub fn argument(text: &str) -> String {
    let text = Plain(text).to_string();
    let is_bare = |c: char| c.is_alphanumeric() || "._-/:+=".contains(c) || c == std::path::MAIN_SEPARATOR;
    if !text.is_empty() && text.chars().all(is_bare) {
        text
    } else if text.contains(['$', '`', '"', '!']) || text.ends_with('\\') {
        format!("'{}'", text.replace('\'', r"'\''"))
    } else {
        format!("\"{text}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::argument;

    #[test]
    fn a_name_stays_one_argument_and_runs_nothing() {
        let names = ["守卫", "Wolf 2", "$(it's)"];
        assert_eq!(names.map(argument), ["守卫", "\"Wolf 2\"", r"'$(it'\''s)'"]);
    }
}
