//! Finds the modules of `src/`, and the paths inside the crate that each one names.

use std::{collections::BTreeMap, fs, path::Path};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A path from the crate's root, such as `["ui", "run", "Live"]`.
pub type ItemPath = Vec<String>;

/// The source of each file under `folder`, by the path of its module.
pub fn sources(folder: &Path, module: &[String]) -> std::io::Result<BTreeMap<ItemPath, String>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let inner = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            found.extend(sources(&path, &inner)?);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.insert(inner, fs::read_to_string(path)?);
        }
    }
    Ok(found)
}

/// Every path that starts with `crate` or `super`: in a `use`, in code or inside a macro.
pub fn named_paths(module: &[String], source: &str) -> Vec<ItemPath> {
    let tokens = source.parse().unwrap_or_else(|error| panic!("{} is not Rust: {error}", module.join("::")));
    let mut found = Vec::new();
    scan(tokens, module, &mut found);
    found
}

fn scan(tokens: TokenStream, module: &[String], found: &mut Vec<ItemPath>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut rest = tokens.as_slice();
    loop {
        rest = match rest {
            [] => return,
            [TokenTree::Ident(keyword), TokenTree::Ident(name), TokenTree::Group(body), after @ ..]
                if keyword == "mod" =>
            {
                scan(body.stream(), &[module, &[name.to_string()]].concat(), found);
                after
            }
            [TokenTree::Ident(start), TokenTree::Punct(colon), ..]
                if (start == "crate" || start == "super") && colon.as_char() == ':' =>
            {
                read_path(rest, module.to_vec(), found)
            }
            [TokenTree::Group(group), after @ ..] => {
                scan(group.stream(), module, found);
                after
            }
            [_, after @ ..] => after,
        };
    }
}

/// Reads one path, or a tree of them, as a continuation of `path`. Gives the tokens that follow it.
fn read_path<'a>(mut tokens: &'a [TokenTree], mut path: ItemPath, found: &mut Vec<ItemPath>) -> &'a [TokenTree] {
    while let [first, after @ ..] = tokens {
        tokens = after;
        match first {
            TokenTree::Ident(name) if name == "crate" => path.clear(),
            TokenTree::Ident(name) if name == "super" => drop(path.pop()),
            TokenTree::Ident(name) => path.push(name.to_string()),
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                let inside: Vec<TokenTree> = group.stream().into_iter().collect();
                for branch in inside.split(|token| is_mark(token, ',')).filter(|branch| !branch.is_empty()) {
                    read_path(branch, path.clone(), found);
                }
                return tokens;
            }
            _ => break,
        }
        match tokens {
            [one, two, after @ ..] if is_mark(one, ':') && is_mark(two, ':') => tokens = after,
            _ => break,
        }
    }
    found.push(path);
    tokens
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}
