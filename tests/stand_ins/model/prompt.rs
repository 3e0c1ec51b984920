//! Reads the labelled fields and lists of the product's prompts.

pub struct Prompt<'a>(pub &'a str);

impl<'a> Prompt<'a> {
    pub fn field(&self, label: &str) -> &'a str {
        self.0.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix(": ")).unwrap_or_default()
    }

    pub fn number(&self, label: &str) -> usize {
        self.field(label).split([',', ' ']).next().and_then(|number| number.parse().ok()).unwrap_or(0)
    }

    pub fn block(&self, label: &str) -> &'a str {
        let rest = self.0.split_once(&format!("{label}:\n\"\"\"\n")).map_or("", |(_, rest)| rest);
        rest.split_once("\n\"\"\"").map_or("", |(block, _)| block)
    }

    /// Lines such as `(2) text`.
    pub fn items(&self) -> Vec<(usize, &'a str)> {
        self.numbered('(', ") ")
    }

    /// The lines after a label that stands on a line of its own.
    pub fn list(&self, label: &str) -> Vec<&'a str> {
        self.0.lines().skip_while(|line| line.strip_suffix(':') != Some(label)).skip(1).collect()
    }

    /// Each numbered source sentence, with the heading that it stands under.
    pub fn sources(&self) -> Vec<(usize, &'a str, &'a str)> {
        let (mut sources, mut place) = (Vec::new(), "");
        for line in self.0.lines() {
            place = line.strip_prefix("# ").unwrap_or(place);
            sources.extend(Prompt(line).items().pop().map(|(number, text)| (number, place, text)));
        }
        sources
    }

    /// The sentences that a judge is asked about.
    pub fn statements(&self) -> Vec<(usize, &'a str)> {
        self.numbered('S', ": ")
    }

    /// Lines such as `[2] label :: text`, without the label and the product's asides.
    pub fn notes(&self) -> Vec<(usize, &'a str)> {
        let bare = |text: &'a str| {
            let text = text.split_once(" :: ").map_or(text, |(_, sentences)| sentences);
            [" (from a table", " (output of", " (the person's"]
                .iter()
                .fold(text, |text, aside| text.split(aside).next().unwrap())
        };
        self.numbered('[', "] ").into_iter().map(|(number, text)| (number, bare(text))).collect()
    }

    fn numbered(&self, open: char, close: &str) -> Vec<(usize, &'a str)> {
        let item = |line: &'a str| {
            let (number, text) = line.strip_prefix(open)?.split_once(close)?;
            Some((number.parse().ok()?, text))
        };
        self.0.lines().filter_map(item).collect()
    }
}

/// The cells of a table row that was flattened to `Header: cell; Header: cell`.
pub fn cells(row: &str) -> Option<Vec<(&str, &str)>> {
    row.split("; ").map(|cell| cell.split_once(": ")).collect::<Option<Vec<_>>>().filter(|cells| cells.len() > 2)
}
