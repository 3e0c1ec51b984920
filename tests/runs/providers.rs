//! The connection test and a whole run, on the profile of each provider.

use std::{cell::RefCell, rc::Rc};

use footnote::{
    desk::settings::{Connections, Finding, Keys, Service, Settings, Tone, try_out},
    model::{Client, Endpoint, Provider},
    native::MemoryStore,
    net::ApiKey,
    research::Gates,
};
use serde_json::json;

use crate::lab::*;

fn connect(lab: &Lab, address: &str) -> (Connections, Client) {
    let keys = Keys::new(Rc::new(MemoryStore::default()), Rc::new(MemoryStore::default()));
    let endpoint = Endpoint::parse(address).unwrap();
    keys.set(&Service::Models(endpoint.clone()), ApiKey::parse(KEY).ok()).unwrap();
    let connections = Connections::new(lab.world.ports(), keys);
    let client = connections.client(&endpoint, Settings::default().options.concurrency);
    (connections, client)
}

fn findings(lab: &Lab, settings: &Settings) -> Vec<Finding> {
    let found = RefCell::new(Vec::new());
    let (_, client) = connect(lab, &settings.endpoint);
    lab.world.run(try_out(&client, settings, &|finding| found.borrow_mut().push(finding)));
    found.take()
}

/// Every provider in the list, and Azure at the address that its portal gives.
fn addresses() -> impl Iterator<Item = &'static str> {
    let azure =
        "https://example.openai.azure.com/openai/deployments/o-stand-in/chat/completions?api-version=2024-10-21";
    Provider::offered().map(|provider| provider.address).chain([azure])
}

#[test]
fn a_first_run_finishes_on_each_provider_and_counts_all_that_it_was_billed() {
    for address in addresses() {
        let lab = Lab::new(1);
        let (stand_ins, billed) = (lab.stand_ins.clone(), Rc::new(RefCell::new((0, 0))));
        let tally = billed.clone();
        lab.serve(move |request, _| {
            let reply = stand_ins.borrow_mut().answer(&as_received(request));
            tally.replace_with(|(tokens, refusals)| {
                (*tokens + reply.tokens, *refusals + usize::from(reply.status != 200))
            });
            paced(reply)
        });
        let (connections, client) = connect(&lab, address);
        let listed = lab.world.run(client.models()).unwrap();
        let mut settings = Settings { endpoint: address.into(), model: listed[0].id.clone(), ..Settings::default() };
        settings.options.gates = Gates::HANDS_OFF;
        let options = settings.run_options(&listed).unwrap();
        let tab = lab.tab_with(connections.services(&options).unwrap());
        let run = tab.start(brief(TIDES, options));
        println!("{address}");
        assert_all_supported(&tab.finish(&run));
        let (tokens, refusals) = *billed.borrow();
        assert_eq!(run.state().spending.ledger.spent().tokens(), tokens);
        assert!(refusals <= settings.options.concurrency, "{refusals} requests were refused");
    }
}

#[test]
fn the_connection_test_passes_on_each_provider_and_says_where_no_price_is_known() {
    for address in addresses() {
        let lab = Lab::new(1);
        let (_, client) = connect(&lab, address);
        let model = lab.world.run(client.models()).unwrap().remove(0);
        let found = findings(&lab, &Settings { endpoint: address.into(), model: model.id, ..Settings::default() });
        let is_unpriced = model.prices.is_none() && !client.endpoint().is_local();
        let expected = [Tone::Good, Tone::Good].into_iter().chain(is_unpriced.then_some(Tone::Doubt));
        assert!(found.iter().map(|finding| finding.tone).eq(expected), "{address}: {found:#?}");
    }
}

#[test]
fn the_connection_test_names_the_job_whose_model_is_wrong() {
    let found = findings(
        &Lab::new(1),
        &Settings { writer: "stand-inn".into(), reader: "stand-in".into(), ..Settings::default() },
    );
    let texts: Vec<&str> = found.iter().map(|finding| finding.text.as_str()).collect();
    assert_eq!(texts[0], "Connected to OpenRouter, and openai/gpt-4o-mini answers. The key may spend $4.25 more.");
    assert_eq!(texts[1], "Reader: stand-in answers.");
    assert!(
        texts[2].starts_with("Writer: OpenRouter does not serve this model") && texts[2].contains("It lists stand-in,")
    );
    assert_eq!(found[2].tone, Tone::Bad);

    let found = findings(&Lab::new(1), &Settings { model: " ".into(), ..Settings::default() });
    assert!(found[0].text.contains("no model is chosen"));
}

#[test]
fn a_model_that_cannot_judge_is_named() {
    let is_trial = |call: &Call| call.kind() == "trial" || call.kind().is_empty();
    let lab = Lab::new(1);
    lab.interfere(move |call| {
        if is_trial(call) { None } else { call.say(json!({ "supported": [{ "n": 1, "by": [1, 2, 3, 4] }] })) }
    });
    let last = findings(&lab, &Settings::default()).pop().unwrap();
    assert!(last.tone == Tone::Bad && last.text.contains("passed a false sentence"), "{last:?}");

    lab.interfere(move |call| if is_trial(call) { None } else { call.say(json!({})) });
    let last = findings(&lab, &Settings::default()).pop().unwrap();
    assert!(last.tone == Tone::Doubt && last.text.contains("did not pass a true sentence"), "{last:?}");
}
