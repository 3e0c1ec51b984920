//! Plans, searches and the supervisor's decisions, from the shape of the question.

use footnote::evidence::{guess_language, keywords};
use serde_json::{Value, json};

use super::{Prompt, words::share};

/// The benchmark's length for a sub-question.
const ASK_LENGTH: usize = 60;

pub fn plan(prompt: &Prompt) -> Value {
    let question = prompt.field("Question");
    let bare = question.trim_end_matches(['?', '.']);
    let wishes: Vec<&str> = prompt
        .0
        .lines()
        .skip_while(|line| *line != "The person also asks:")
        .skip(1)
        .map_while(|line| line.strip_prefix("- "))
        .collect();
    let is_vague = question.is_ascii() && !question.contains(' ');
    let is_program = question.contains("JavaScript");
    let compared = comparison(bare);
    let most = prompt.number("Most steps");
    let mut steps = match (&compared, chain(bare)) {
        _ if is_program => Vec::new(),
        _ if is_vague => vec![step(question, &format!("{question} {}", keywords(&wishes.join(" "))))],
        (Some(steps), _) => steps.clone(),
        (_, Some(steps)) => steps,
        _ => clauses(bare).iter().take(most).map(|clause| step(&padded(clause), &search(clause))).collect(),
    };
    // A Deep run looks at more sides of the subject.
    let subject = keywords(bare).split(' ').nth(1).unwrap_or(bare).to_owned();
    for side in ["range", "orbit", "prediction", "history"]
        .iter()
        .take(most.saturating_sub(steps.len()))
        .filter(|_| most > 3 && !is_program)
    {
        steps.push(step(&padded(&format!("what is known of the {side} of {subject}")), &format!("{subject} {side}")));
    }
    let mut unread = shown_pages(prompt);
    for step in &mut steps {
        // Each page that the first look found goes to one step: the first whose search names it.
        let search = step["search"].as_str().unwrap();
        let is_meant = |(_, title): &(&str, &str)| !search.contains('{') && !is_vague && share(title, search) == 1.0;
        if let Some(index) = unread.iter().position(is_meant) {
            step["read"] = json!([unread.remove(index).0]);
        }
    }
    json!({
        "clarify": if is_vague && wishes.is_empty() { format!("Which {question} do you mean?") } else { String::new() },
        "language": guess_language(question),
        "words": if steps.len() == 1 && question.is_ascii() { 40 } else { 0 },
        "look": [],
        "steps": steps,
        "reasons": vec!["The question asks for this."; steps.len()],
        "constraints": [],
        "code": is_program || compared.is_some(),
        "chart": compared.is_some(),
    })
}

/// The letter and title of each.
fn shown_pages<'a>(prompt: &Prompt<'a>) -> Vec<(&'a str, &'a str)> {
    let pages = prompt
        .list("Pages")
        .into_iter()
        .map_while(|line| line.split_once(": ").filter(|(letter, _)| letter.len() == 1));
    pages.map(|(letter, about)| (letter, about.rsplit_once(" words").unwrap().0.rsplit_once(" (").unwrap().0)).collect()
}

/// A question is answered and anything else revises. "Add" and "longer" read first.
pub fn request(prompt: &Prompt) -> Value {
    let request = prompt.field("Request");
    let topic = request.strip_prefix("Add ").or(request.strip_prefix("add ")).map(keywords);
    let first_page = prompt.field("Pages read").split(" (").next().unwrap().to_owned();
    let topic = topic.or(request.to_lowercase().contains("longer").then_some(first_page));
    let gaps = Vec::from_iter(topic.map(|topic| json!({ "ask": format!("What of {topic}?"), "search": topic })));
    json!({ "request": request, "action": if request.ends_with('?') { "answer" } else { "revise" }, "gaps": gaps, "code": false })
}

fn step(ask: &str, search: &str) -> Value {
    json!({ "ask": ask, "read": [], "search": search.trim() })
}

/// Two or three of the clause's words, less the verbs and adjectives that only ask.
fn search(clause: &str) -> String {
    const ASKING: [&str; 8] = ["causes", "affect", "average", "hot", "work", "generate", "known", "long"];
    let words = keywords(clause);
    words.split(' ').filter(|word| !ASKING.contains(word)).take(4).collect::<Vec<_>>().join(" ")
}

fn clauses(question: &str) -> Vec<&str> {
    let clauses: Vec<&str> = question.split(", ").map(|clause| clause.trim_start_matches("and ")).collect();
    if clauses.iter().all(|clause| clause.split(' ').count() > 2) { clauses } else { vec![question] }
}

fn padded(clause: &str) -> String {
    const PADDING: [&str; 7] = [
        "",
        ", and how",
        ", and how is it so",
        ", and why is it that this is so",
        ", and how and why is it that this is so",
        ", and how, when and why is it that this is so",
        ", and how, where, when and why is it that this is so",
    ];
    if !clause.is_ascii() {
        return clause.to_owned();
    }
    let padding = PADDING.iter().find(|padding| clause.len() + padding.len() + 1 >= ASK_LENGTH).unwrap_or(&PADDING[6]);
    format!("{}{}{padding}?", clause[..1].to_uppercase(), &clause[1..])
}

/// "When was the X … where the Y of Z did …": who is the Y, which X, then the question itself.
fn chain(question: &str) -> Option<Vec<Value>> {
    let (outer, inner) = question.split_once(" where ")?;
    let (person, verb) = inner.rsplit_once(' ')?;
    let (_, thing) = person.split_once(" of ")?;
    let place = outer.split_once("the ")?.1.split(' ').next()?;
    Some(vec![
        step(&format!("Who was {person}?"), &keywords(thing)),
        step(&format!("Which {place} is it where {{1}} {verb}?"), "{1}"),
        step(&format!("{}?", outer.replace(&format!("the {place}"), "the {2}")), "{2}"),
    ])
}

/// "Which of A, B and C did the most, and why".
fn comparison(question: &str) -> Option<Vec<Value>> {
    let what = question.strip_prefix("Which of ")?.trim_end_matches(", and why");
    let names = keywords(what)
        .split(' ')
        .filter(|word| word.starts_with(char::is_uppercase))
        .take(2)
        .collect::<Vec<_>>()
        .join(" ");
    Some(vec![
        step(&format!("Which of {what}?"), &names),
        step("What were the reasons for the growth, and why?", &names),
    ])
}

pub fn searches(prompt: &Prompt) -> Value {
    let feedback = keywords(prompt.field("Feedback"));
    let for_item = |(_, item): &(usize, &str)| {
        let names: Vec<String> =
            keywords(item).split(' ').filter(|word| word.starts_with(char::is_uppercase)).map(str::to_owned).collect();
        match feedback.rsplit(' ').next().filter(|word| !word.is_empty()) {
            Some(last) => last.to_owned(),
            None if names.is_empty() => search(item),
            None => names[0].clone(),
        }
    };
    json!({ "searches": prompt.items().iter().map(for_item).collect::<Vec<_>>() })
}

/// A second round of as many sub-questions as it may ask, on the words of the notes; then the writer.
pub fn decision(prompt: &Prompt) -> Value {
    if prompt.number("Rounds so far") > 1 {
        return json!({ "next": "writer", "reason": "The notes now cover the question.", "gaps": [] });
    }
    let notes = prompt.notes();
    let wish = prompt.0.split_once("The person also asks:\n- ").and_then(|(_, rest)| rest.lines().next());
    let gap = |note: &str| {
        let terms = keywords(note).split(' ').take(2).collect::<Vec<_>>().join(" ");
        step(&padded(&format!("what more is there about {terms}")), &terms)
    };
    let most = prompt.number("Most gaps");
    let gaps: Vec<Value> = match wish {
        Some(wish) => vec![gap(wish)],
        None => notes
            .iter()
            .skip(2)
            .step_by((notes.len() / most.max(1)).max(1))
            .take(most)
            .map(|(_, note)| gap(note))
            .collect(),
    };
    json!({ "next": "research", "reason": "Some points need a closer look.", "gaps": gaps })
}
