use std::rc::Rc;

use footnote::{
    desk::settings::{Connections, Keys, Service, Settings},
    evidence::SourceKind,
    model::Endpoint,
    native::MemoryStore,
    net::ApiKey,
    ports::StoreError,
};
use serde_json::json;

use crate::support::{HttpReply, World, header};

const SECRET: &str = "sk-planted-0123456789";

fn tab(world: &World) -> Keys {
    Keys::new(Rc::new(MemoryStore::default()), world.ports().local)
}

fn at(address: &str) -> Service {
    Service::Models(Endpoint::parse(address).unwrap())
}

fn enter(keys: &Keys, service: &Service, text: &str) {
    keys.set(service, ApiKey::parse(text).ok()).unwrap();
}

fn read(keys: &Keys, service: &Service) -> Option<String> {
    keys.get(service).map(|key| key.expose().to_owned())
}

fn on_device(world: &World, text: &str) -> bool {
    world.storage.local.entries("").iter().any(|(_, value)| value.contains(text))
}

#[test]
fn a_key_belongs_to_one_endpoint_however_it_is_spelled() {
    let keys = tab(&World::new(1));
    enter(&keys, &at("https://gateway.example/team/v1"), SECRET);
    assert_eq!(read(&keys, &at(" Gateway.example/team/v1/chat/completions")).as_deref(), Some(SECRET));
    for other in [
        at("http://gateway.example/team/v1"),
        at("https://gateway.example:8443/team/v1"),
        at("https://gateway.example/other/v1"),
        at("https://gateway.example.net/team/v1"),
        at(Endpoint::OPENROUTER),
        Service::Tavily,
    ] {
        assert_eq!(read(&keys, &other), None, "{other:?}");
    }
}

#[test]
fn a_key_reaches_the_device_only_while_it_is_remembered() {
    let world = World::new(1);
    let keys = tab(&world);
    enter(&keys, &Service::Tavily, SECRET);
    assert!(!on_device(&world, SECRET));
    assert_eq!(read(&tab(&world), &Service::Tavily), None);

    keys.remember().unwrap();
    assert!(keys.remembers());
    assert_eq!(read(&tab(&world), &Service::Tavily).as_deref(), Some(SECRET));

    keys.stop_remembering().unwrap();
    assert!(!on_device(&world, SECRET) && !keys.remembers());
    assert_eq!(read(&keys, &Service::Tavily).as_deref(), Some(SECRET));
}

#[test]
fn another_tabs_choice_does_not_store_this_tabs_key() {
    let world = World::new(1);
    let (careful, other) = (tab(&world), tab(&world));
    enter(&careful, &Service::Tavily, "first");
    other.remember().unwrap();
    enter(&careful, &Service::Tavily, SECRET);
    assert!(!careful.remembers() && !on_device(&world, SECRET));
}

#[test]
fn clearing_a_remembered_key_takes_it_off_the_device() {
    let world = World::new(1);
    let keys = tab(&world);
    keys.remember().unwrap();
    enter(&keys, &Service::Tavily, SECRET);
    assert!(on_device(&world, SECRET));
    enter(&keys, &Service::Tavily, "");
    assert!(!on_device(&world, SECRET));
    assert_eq!(read(&keys, &Service::Tavily), None);
}

#[test]
fn a_key_that_storage_refuses_still_works_and_retires_the_old_one() {
    let world = World::new(1);
    let keys = tab(&world);
    keys.remember().unwrap();
    enter(&keys, &Service::Tavily, "old");
    world.storage.local_quota.set(Some(0));
    assert_eq!(keys.set(&Service::Tavily, ApiKey::parse(SECRET).ok()), Err(StoreError::Full));
    assert_eq!(read(&keys, &Service::Tavily).as_deref(), Some(SECRET));
    assert_eq!(read(&tab(&world), &Service::Tavily), None);
}

#[test]
fn a_client_carries_only_its_own_endpoints_current_key() {
    let world = World::new(1);
    world.network.serve(|_| HttpReply::json(200, &json!({ "data": [] })));
    let connections = Connections::new(world.ports(), tab(&world));
    let sent_to = |address: &str| {
        world.run(connections.client(&Endpoint::parse(address).unwrap(), 6).models()).unwrap();
        header(&world.network.sent().last().unwrap().request, "Authorization").map(String::from)
    };
    for key in ["first", "second"] {
        enter(&connections.keys, &at("one.example"), key);
        assert_eq!(sent_to("one.example"), Some(format!("Bearer {key}")));
        assert_eq!(sent_to("two.example"), None);
    }
    enter(&connections.keys, &at("one.example"), "");
    assert_eq!(sent_to("one.example"), None);
}

#[test]
fn a_run_is_told_what_it_lacks_before_any_request() {
    let world = World::new(1);
    let connections = Connections::new(world.ports(), tab(&world));
    let mut settings = Settings::default();
    let services = |settings: &Settings| connections.services(&settings.run_options(&[]).unwrap());
    let has_web = |settings: &Settings| services(settings).unwrap().sources.contains_key(&SourceKind::Web);
    assert!(services(&settings).err().unwrap().contains("needs an API key"));
    enter(&connections.keys, &at(Endpoint::OPENROUTER), SECRET);
    assert!(has_web(&settings), "a gate may add a source that was not ticked");

    settings.quotes_only = true;
    assert!(!has_web(&settings));
    settings.options.sources = vec![SourceKind::Web];
    assert!(services(&settings).err().unwrap().contains("Tavily key"));
    enter(&connections.keys, &Service::Tavily, SECRET);
    settings.options.wiki = "not an address".into();
    assert!(has_web(&settings), "a wiki that is not ticked need not be valid");
    assert_eq!(world.network.count(), 0);
}
