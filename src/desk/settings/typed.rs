//! Reading numbers and lists as people type them.

use std::ops::RangeInclusive;

use crate::net::address::Address;

pub const MOST_CONCURRENCY: u64 = 16;
pub const TOKEN_CAPS: RangeInclusive<u64> = 1_000..=100_000_000;
/// US dollars.
pub const COST_CAPS: RangeInclusive<f64> = 0.0..=1_000.0;
pub const TEMPERATURES: RangeInclusive<f64> = 0.0..=2.0;
pub const MOST_SITES: usize = 100;
/// Characters in all the standing instructions together.
pub const MOST_INSTRUCTION_CHARACTERS: usize = 8_000;

/// Takes "400000", "400,000", "400.000" and "400 000", but not "2.5".
pub fn whole(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let groups: Vec<&str> = text.trim().split(|c: char| c.is_whitespace() || ",.'_".contains(c)).collect();
    let in_thousands = groups.iter().skip(1).all(|group| group.len() == 3);
    let number = groups.concat().parse().ok().filter(|number| in_thousands && range.contains(number));
    number.ok_or_else(|| format!("Enter a whole number from {} to {}.", range.start(), range.end()))
}

/// Takes "0.5", "0,5" and "$.50", but not "1,000", which may mean one or a thousand.
pub fn decimal(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '$');
    let ambiguous = text.split_once(',').is_some_and(|(units, rest)| rest.len() == 3 && units != "0");
    let is_plain = text.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    let number = text.replace(',', ".").parse().ok().filter(|number| is_plain && !ambiguous && range.contains(number));
    number.ok_or_else(|| format!("Enter a number from {} to {}, such as 0.5.", range.start(), range.end()))
}

/// The host of each name or address in a list.
pub fn sites(text: &str) -> Result<Vec<String>, String> {
    let mut hosts = Vec::new();
    for site in text.split(|c: char| c.is_whitespace() || ",;".contains(c)).filter(|site| !site.is_empty()) {
        if hosts.len() == MOST_SITES {
            return Err(format!("Name at most {MOST_SITES} sites."));
        }
        let address = Address::parse(site.trim_start_matches("*."))
            .map_err(|cause| format!("Site {} {cause}. Enter names such as nasa.gov.", hosts.len() + 1))?;
        hosts.push(address.host.trim_start_matches("www.").to_owned());
    }
    Ok(hosts)
}

/// One instruction for each line that is not blank.
pub fn instructions(text: &str) -> Result<Vec<String>, String> {
    if text.chars().count() > MOST_INSTRUCTION_CHARACTERS {
        return Err(format!(
            "Standing instructions may have {MOST_INSTRUCTION_CHARACTERS} characters in all. Shorten or remove some."
        ));
    }
    Ok(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect())
}
