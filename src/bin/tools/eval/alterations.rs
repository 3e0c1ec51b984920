//! Alters each figure and month of real supported claims, and counts how many alterations the checks notice.
//! It finds them by its own simple rules, so that a figure which the checks cannot read counts against them.

use std::{collections::BTreeMap, path::Path};

use footnote::verify::inspect;

use super::{claims::read_claims, input::share};

const MONTHS: &str = "January February March April May June July August September October November December";
const NUMBER_WORDS: &str = "two three four five six seven eight nine ten eleven twelve";
const SCALE_WORDS: &str = "thousand million billion";

pub fn run(file: &Path) -> Result<(), String> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut kinds: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    let mut novel = (0, 0);
    for claim in read_claims(file)?.iter().filter(|claim| claim.is_supported()) {
        let passages = claim.passages();
        // A claim that is doubted as it stands would count as caught for nothing.
        if !inspect(&claim.claim, &passages, None).is_empty() {
            continue;
        }
        let letters: Vec<char> = claim.claim.chars().collect();
        let alike =
            |a: &char, b: &char| (a.is_ascii_digit() && b.is_ascii_digit()) || (a.is_alphabetic() && b.is_alphabetic());
        let pieces: Vec<String> = letters.chunk_by(alike).map(String::from_iter).collect();
        for (at, piece) in pieces.iter().enumerate() {
            for (kind, altered) in alterations(piece, &mut random) {
                let replaced =
                    pieces.iter().enumerate().map(|(place, piece)| if place == at { &*altered } else { piece });
                let sentence: String = replaced.collect();
                let caught = !inspect(&sentence, &passages, None).is_empty();
                if !caught {
                    println!("missed {piece} → {altered}: {sentence}");
                }
                let add = |counts: &mut (usize, usize)| *counts = (counts.0 + usize::from(caught), counts.1 + 1);
                add(kinds.entry(kind).or_default());
                if !passages
                    .iter()
                    .any(|passage| passage.split(|c: char| !c.is_alphanumeric()).any(|word| word == altered))
                {
                    add(&mut novel);
                }
            }
        }
    }
    for (kind, (caught, made)) in &kinds {
        println!("{kind}: caught {caught} of {made}");
    }
    let (caught, made) = kinds.values().fold((0, 0), |sum, counts| (sum.0 + counts.0, sum.1 + counts.1));
    if made == 0 {
        return Err(format!("no supported claim in {} has a figure or a date to alter", file.display()));
    }
    println!("where the evidence does not have the new digits or word elsewhere: caught {} of {}", novel.0, novel.1);
    println!("altered={made} caught={:.3}", share(caught, made));
    Ok(())
}

fn alterations(piece: &str, random: &mut fastrand::Rng) -> Vec<(&'static str, String)> {
    let mut altered = Vec::new();
    for (kind, list) in
        [("another month", MONTHS), ("another number word", NUMBER_WORDS), ("another scale", SCALE_WORDS)]
    {
        let (same, others): (Vec<&str>, Vec<&str>) = list.split(' ').partition(|word| *word == piece);
        altered.extend(random.choice(others).filter(|_| !same.is_empty()).map(|word| (kind, word.to_owned())));
    }
    if let Ok(number) = piece.parse::<u32>().map(u64::from) {
        let width = piece.len();
        let near = if number > 0 && random.bool() { number - 1 } else { number + 1 };
        altered.push(("off by one", format!("{near:0width$}")));
        let (place, change) = (random.usize(..width), random.u8(1..10));
        let changed = |(at, digit): (usize, u8)| {
            char::from(if at == place { b'0' + (digit - b'0' + change) % 10 } else { digit })
        };
        altered.push(("one digit changed", piece.bytes().enumerate().map(changed).collect()));
        let mut swapped = piece.as_bytes().to_vec();
        swapped.get_mut(width.saturating_sub(2)..).unwrap_or_default().reverse();
        altered.push(("last digits swapped", String::from_utf8_lossy(&swapped).into_owned()));
    }
    altered.retain(|(_, altered)| altered != piece);
    altered
}
