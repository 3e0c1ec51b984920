//! Imports point down the list of layers in `src/lib.rs`, and those of `src/ui/` form no circle.

mod imports;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use imports::{ItemPath, named_paths, sources};

type Sources = BTreeMap<ItemPath, String>;

fn project() -> std::io::Result<Sources> {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[])
}

fn example(files: &[(&str, &str)]) -> Sources {
    files.iter().map(|(module, source)| (module.split("::").map(String::from).collect(), source.to_string())).collect()
}

/// The modules that a file declares, in its order.
fn declared(source: &str) -> Vec<&str> {
    source.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')).collect()
}

/// Each path by which a layer names one above it. `layers` has the highest first.
fn upward_imports(sources: &Sources, layers: &[&str]) -> Vec<String> {
    let height = |path: &ItemPath| layers.iter().rev().position(|layer| path.first().is_some_and(|top| top == layer));
    let mut upward = Vec::new();
    for (module, source) in sources.iter().filter(|(module, _)| height(module).is_some()) {
        for path in named_paths(module, source) {
            if height(&path) > height(module) {
                upward.push(format!("{} names {}", module.join("::"), path.join("::")));
            }
        }
    }
    upward
}

/// The files that each file depends on. A module depends on all the modules inside it.
fn dependencies(sources: &Sources) -> BTreeMap<&ItemPath, BTreeSet<&ItemPath>> {
    let mut graph = BTreeMap::new();
    for (module, source) in sources {
        let mut needed: BTreeSet<&ItemPath> = sources.keys().filter(|inner| inner.starts_with(module)).collect();
        for path in named_paths(module, source) {
            needed.extend(sources.keys().filter(|file| path.starts_with(file)).max_by_key(|file| file.len()));
        }
        needed.remove(module);
        graph.insert(module, needed);
    }
    graph
}

/// The files that lie on a circle of imports, or between two circles.
fn circle(sources: &Sources) -> Vec<String> {
    let mut graph = dependencies(sources);
    loop {
        let needed: BTreeSet<&ItemPath> = graph.values().flatten().copied().collect();
        let left: BTreeSet<&ItemPath> = graph.keys().copied().collect();
        graph.retain(|module, needs| needed.contains(module) && !needs.is_disjoint(&left));
        if graph.len() == left.len() {
            return left.iter().map(|module| module.join("::")).collect();
        }
    }
}

#[test]
fn no_layer_imports_one_above_it() {
    let layers = declared(include_str!("../../src/lib.rs"));
    assert!(layers.contains(&"desk") && layers.contains(&"graph"), "{layers:?}");
    assert_eq!(upward_imports(&project().unwrap(), &layers), [""; 0]);
}

#[test]
fn the_views_import_one_another_in_no_circle() {
    let mut views = project().unwrap();
    views.retain(|module, _| module.first().is_some_and(|layer| layer == "ui"));
    assert!(dependencies(&views).values().any(|needs| !needs.is_empty()));
    assert_eq!(circle(&views), [""; 0]);
}

#[test]
fn an_upward_import_is_found_in_a_tree_and_in_code_but_not_in_words() {
    let low =
        "use crate::{low::A, high::{B, c::D}}; /* crate::high::E */ fn f() { super::super::high::g(\"crate::high\") }";
    let sources = example(&[("high", "use crate::low::inner;"), ("low::inner", low)]);
    let expected = ["low::inner names high::B", "low::inner names high::c::D", "low::inner names high::g"];
    assert_eq!(upward_imports(&sources, &["high", "low"]), expected);
}

#[test]
fn a_circle_is_found_through_a_macro_or_a_parent_but_not_through_a_test_module() {
    let (a, b) = ("use super::b::B; mod tests { use super::*; }", "fn f() { view! { <p>{crate::ui::a::text()}</p> } }");
    assert_eq!(circle(&example(&[("ui", ""), ("ui::a", a), ("ui::b", b), ("ui::c", a)])), ["ui::a", "ui::b"]);
    assert_eq!(circle(&example(&[("ui", ""), ("ui::a", "use super::helper;")])), ["ui", "ui::a"]);
    assert_eq!(circle(&example(&[("ui", ""), ("ui::a", a), ("ui::b", "")])), [""; 0]);
}
