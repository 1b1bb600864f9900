//! This test program as a harness: a sound one, and one for each way to misbehave.

use std::io::{self, Read, Write};
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs, thread};

use aggro_recorder::trace::{Ai, Fact, TraceWriter, serve};

/// Attacks whoever last hit it for at least `least`.
struct Grudge {
    least: f64,
}

impl Ai for Grudge {
    fn fact(&mut self, fact: &Fact<'_>, log: &mut TraceWriter) {
        match fact.kind() {
            "rules" => self.least = self.least.max(fact.number("switch_threshold").unwrap()),
            "damage" if fact.number("amount") >= Some(self.least) => {
                log.switch(fact.text("target"), fact.text("source"));
                log.path(fact.text("target"), &["grudge", "Revenge"]);
            }
            _ => {}
        }
    }
}

pub(crate) fn run(words: &[String]) {
    let grudge = |least| serve(Grudge { least }, io::stdin().lock(), io::stdout()).unwrap();
    let flood =
        |text: &str, mut out: Box<dyn Write>| while out.write_all(text.repeat(100).as_bytes()).is_ok() {};
    let sleep = || thread::sleep(Duration::from_secs(120));
    eprintln!("last words");
    match words[0].as_str() {
        "sound" => grudge(0.0),
        "changed" => grudge(150.0),
        "unsteady" => {
            println!(r#"{{"time": 1, "kind": "switch", "owner": "Guard", "to": {}}}"#, process::id());
        }
        "needs-numbers" => {
            assert!(!io::read_to_string(io::stdin()).unwrap().contains(r#""target":"Orc""#));
        }
        "crashes" => process::exit(3),
        "hangs" => sleep(),
        "never-reads" => return,
        "floods" => flood("{\"time\":1,\"kind\":\"x\"}\n", Box::new(io::stdout())),
        "floods-one-line" => flood("xxxxxxxxxx", Box::new(io::stdout())),
        "floods-stderr" => flood("last words\n", Box::new(io::stderr())),
        "babbles" => println!("Loading level 3"),
        "lacks-a-field" => println!(r#"{{"time": 1, "kind": "switch", "owner": "Guard"}}"#),
        // It shows that it lives by a file that grows.
        "child" => loop {
            fs::File::options().append(true).create(true).open("alive").unwrap().write_all(b".").unwrap();
            thread::sleep(Duration::from_millis(5));
        },
        "parent" => {
            drop(Command::new(env::current_exe().unwrap()).args(["harness", "child"]).spawn().unwrap());
            while !fs::exists("alive").unwrap() {
                thread::sleep(Duration::from_millis(5));
            }
            return run(&words[1..]);
        }
        other => panic!("no harness is called {other}"),
    }
    io::stdin().read_to_end(&mut Vec::new()).unwrap();
}
