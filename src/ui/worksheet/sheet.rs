//! What the parts of the worksheet share: its claims, the filter, and the claim in hand.

use std::sync::Arc;

use footnote::report::{Claim, Filter, Report};
use leptos::prelude::*;

use super::action::{Action, Allowed};
use crate::ui::widgets::focus_soon;

/// A claim is known by its place among the report's claims, which outlives a change to its words.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub report: Memo<Arc<Report>>,
    pub busy: Memo<bool>,
    pub allowed: Memo<Allowed>,
    pub claims: Memo<Vec<Claim>>,
    pub filter: RwSignal<Filter>,
    pub chosen: RwSignal<Option<usize>>,
    /// The places that the filter admits. The chosen claim stays when its verdict changes, and so does the focus.
    pub shown: Memo<Vec<usize>>,
    /// The chosen claim or, until there is one, the first that needs a look.
    pub current: Memo<Option<usize>>,
    act: Callback<(Action, Vec<Claim>)>,
}

impl Sheet {
    pub fn new(
        report: Memo<Arc<Report>>,
        busy: Memo<bool>,
        allowed: Memo<Allowed>,
        act: Callback<(Action, Vec<Claim>)>,
    ) -> Self {
        let claims = Memo::new(move |_| report.read().counted_claims().into_iter().cloned().collect::<Vec<_>>());
        let (filter, chosen) = (RwSignal::new(Filter::All), RwSignal::new(None));
        let shown = Memo::new(move |_| {
            let (filter, chosen) = (filter.get(), chosen.get());
            let is_shown = |(place, claim): &(usize, &Claim)| filter.admits(claim) || chosen == Some(*place);
            claims.read().iter().enumerate().filter(is_shown).map(|(place, _)| place).collect::<Vec<_>>()
        });
        let current = Memo::new(move |_| {
            let shown = shown.get();
            let doubted = || shown.iter().copied().find(|place| needs_a_look(&claims.read(), *place));
            chosen.get().filter(|chosen| shown.contains(chosen)).or_else(doubted).or(shown.first().copied())
        });
        Self { report, busy, allowed, claims, filter, chosen, shown, current, act }
    }

    /// Opens a claim's row and moves the focus to it.
    pub fn go_to(self, place: usize) {
        self.chosen.set(Some(place));
        focus_soon(format!(".claims [data-place='{place}']"));
    }

    /// Where a key leads from the claim in hand.
    pub fn destination(self, key: &str) -> Option<usize> {
        let (shown, current) = (self.shown.get_untracked(), self.current.get_untracked()?);
        let mut later = shown.iter().copied().filter(|place| *place > current);
        let found = match key {
            "ArrowDown" | "j" => later.next(),
            "ArrowUp" | "k" => shown.iter().copied().rfind(|place| *place < current),
            "Home" => shown.first().copied(),
            "End" => shown.last().copied(),
            "n" => later.chain(shown.iter().copied()).find(|place| needs_a_look(&self.claims.read_untracked(), *place)),
            _ => return None,
        };
        found.or(Some(current))
    }

    /// Does nothing where the action is not offered.
    pub fn act_on(self, place: usize, action: Action) {
        let claim = self.claims.read_untracked().get(place).cloned();
        if let Some(claim) = claim.filter(|claim| action.is_offered(claim, &self.allowed.read_untracked())) {
            // The button that was pressed may not outlast the change.
            if action.needs_the_checker() {
                self.go_to(place);
            }
            self.act.run((action, vec![claim]));
        }
    }

    /// The claims on show whose corrections can be accepted, except those that the person has vouched for as they are.
    pub fn correctable(self) -> Vec<Claim> {
        let (claims, allowed) = (self.claims.read(), self.allowed.read());
        let shown = self.shown.get().into_iter().filter_map(|place| claims.get(place));
        shown.filter(|claim| !claim.signed_off && Action::Accept.is_offered(claim, &allowed)).cloned().collect()
    }

    pub fn accept_all(self) {
        self.act.run((Action::Accept, untrack(|| self.correctable())));
        if let Some(current) = self.current.get_untracked() {
            self.go_to(current);
        }
    }
}

fn needs_a_look(claims: &[Claim], place: usize) -> bool {
    claims.get(place).is_some_and(|claim| claim.check.verdict.needs_a_look())
}
