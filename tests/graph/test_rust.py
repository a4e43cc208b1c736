from call_graph import check

LIB = """#[macro_use]
mod macros;
pub mod mail;
pub mod store;
pub use store::Store as Shelf;

pub type Result<T> = std::result::Result<T, String>;

pub trait Saver {
    type Log: Logger;
    fn save(&self);
    fn log(&self) -> Self::Log;
    fn twice(&self) {
        self.save(); // => Saver.save
    }
}

pub trait Logger {
    fn save(&self);
}
"""
STORE = """use crate::{mail::Draft, Result, Saver};

pub struct Store {
    pub draft: Option<Box<Draft>>,
}

pub fn open() -> Result<Store> {
    Ok(Store::new()) // => Store.new
}

impl Store {
    pub fn new() -> Self {
        super::mail::open(); // => src/mail/mod.rs:open
        Self::empty() // => Store.empty
    }

    fn empty() -> Self {
        Store { draft: None }
    }
}

impl Saver for Store {
    fn save(&self) {
        self.draft.as_ref().unwrap().save(); // => Draft.save
    }
}
"""
MAIL = """pub struct Draft;

pub fn open() -> Draft {
    Draft
}

impl Draft {
    pub fn new() -> Draft {
        Draft
    }

    pub fn save(&self) {}

    pub fn twice(&self) {}
}
"""


def project(path, text):
    return {
        "Cargo.toml": '[package]\nname = "web-shop"\n',
        "src/lib.rs": LIB,
        "src/macros.rs": "macro_rules! report {\n    ($it:expr) => { $it };\n}\n",
        "src/store.rs": STORE,
        "src/mail/mod.rs": MAIL,
        path: text,
    }


def test_imports_aliases_and_reexports(tmp_path):
    text = """use std::fs::File;
use web_shop::mail::{self, open as compose};
use web_shop::store::*;
use web_shop::Shelf;

fn run() {
    open(); // => src/store.rs:open
    compose(); // => src/mail/mod.rs:open as compose
    mail::open(); // => src/mail/mod.rs:open
    Shelf::new(); // => Store.new
    web_shop::mail::Draft::new(); // => Draft.new
    File::open("x"); // => !open
    Vec::<u8>::new(); // => !new
}
"""
    check(tmp_path, project("tests/shop.rs", text))


def test_types_traits_and_shadowing(tmp_path):
    text = """use crate::mail::Draft;
use crate::store::{open, Store};
use crate::Saver;

fn run(item: &mut Draft, drafts: &[Draft], saver: &dyn Saver) {
    item.save(); // => Draft.save
    let item = open()?;
    item.save(); // => Store.save
    item.twice(); // => Saver.twice
    let item = item.draft.unwrap();
    item.save(); // => Draft.save
    let open = open(); // => src/store.rs:open
    if let Ok(store) = open {
        store.save(); // => Store.save
    }
    for draft in drafts.iter() {
        draft.save(); // => Draft.save
    }
    saver.save(); // => Saver.save
    drafts.iter().map(|saver| saver.save()); // => Draft.save
    later(|item| item.save()); // => ?save
}

fn bounded<A: Saver, B>(a: A, b: &B, log: A::Log)
where
    B: Clone + Saver,
{
    a.save(); // => Saver.save
    b.save(); // => Saver.save
    B::save(b); // => Saver.save
    log.save(); // => Logger.save
    a.log().save(); // => Logger.save
}
"""
    check(tmp_path, project("src/run.rs", text))


def test_inline_modules_and_methods_in_other_files(tmp_path):
    text = """use super::Draft;

fn open() {}

impl Draft {
    fn send(&self) {
        self.save(); // => Draft.save
    }
}

mod inner {
    fn open() {}

    fn run() {
        open(); // => inner.open
        self::open(); // => inner.open
        super::open(); // => src/mail/send.rs:open
        crate::mail::open().send(); // => Draft.send
    }
}
"""
    check(tmp_path, project("src/mail/send.rs", text))


def test_macros_and_their_arguments(tmp_path):
    text = """use crate::{mail, store::Store};

fn format() {}

fn run(store: Store) {
    report!(1); // => report
    format!("{}", 1); // => !format
    assert_eq!(1, mail::open()); // => src/mail/mod.rs:open
    assert!(!store.save()); // => Store.save
    println!("{:?}", vec![(1, mail::open().save())]); // => Draft.save
    assert!(report!(format())); // => format
    assert!(<_>::default().save()); // => ?save
}

macro_rules! forward {
    () => { // Its caller supplies the type.
        (**self).run() // => ?run
    };
}
"""
    check(tmp_path, project("src/run.rs", text))
