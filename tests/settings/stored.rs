use footnote::{
    desk::settings::{Settings, SettingsStore, Theme},
    ports::StoreError,
    research::{Depth, Gates},
};

use crate::support::World;

fn changed(from: &Settings, change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = from.clone();
    change(&mut settings);
    settings
}

#[test]
fn every_kind_of_field_comes_back() {
    let store = SettingsStore(World::new(1).ports().local);
    let settings = changed(&Settings::default(), |settings| {
        settings.endpoint = " localhost:11434/ ".into();
        settings.theme = Theme::Dark;
        settings.options.depth = Depth::Deep;
        settings.options.language = Some("ja".into());
        settings.options.temperature = 0.7;
        settings.options.caps.cost = 1.25;
        settings.options.sites.exclude = vec!["example.com".into()];
        settings.options.instructions = vec!["Use \"metric\" units.".into()];
    });
    store.save(&Settings::default(), &settings).unwrap();
    assert_eq!(store.load(), settings);

    store.save(&settings, &Settings::default()).unwrap();
    assert_eq!(store.load(), Settings::default());
}

#[test]
fn two_tabs_keep_each_others_changes() {
    let world = World::new(1);
    let [first, second] = [(); 2].map(|()| SettingsStore(world.ports().local));
    let start = Settings::default();
    first.save(&start, &changed(&start, |settings| settings.options.gates.plan = true)).unwrap();
    second.save(&start, &changed(&start, |settings| settings.options.gates.draft = true)).unwrap();
    assert_eq!(first.load().options.gates, Gates { plan: true, research: true, draft: true });
}

#[test]
fn following_one_field_keeps_a_change_that_storage_refused() {
    let world = World::new(1);
    let store = SettingsStore(world.ports().local);
    let start = Settings::default();
    store.save(&start, &changed(&start, |settings| settings.theme = Theme::Dark)).unwrap();
    world.storage.local_quota.set(Some(0));
    let unsaved = changed(&start, |settings| settings.model = "mine".into());
    assert_eq!(store.save(&start, &unsaved), Err(StoreError::Full));

    let followed = store.follow(&unsaved, "settings/1/theme").unwrap();
    assert_eq!((followed.model.as_str(), followed.theme), ("mine", Theme::Dark));
}

#[test]
fn a_damaged_or_newer_field_is_skipped_and_kept() {
    let local = World::new(1).ports().local;
    let strange = [
        ("settings/1/theme", "\"sepia\""),
        ("settings/1/endpoint", "{not json"),
        ("settings/1/options/concurrency", "-1"),
        ("settings/1/from_the_future", "true"),
        ("settings/10/model", "\"other\""),
        ("settings/2/model", "\"other\""),
    ];
    for (key, value) in strange.into_iter().chain([("settings/1/writer", "\"kept\"")]) {
        local.set(key, value).unwrap();
    }
    let store = SettingsStore(local.clone());
    let loaded = store.load();
    assert_eq!(loaded, changed(&Settings::default(), |settings| settings.writer = "kept".into()));

    store.save(&loaded, &changed(&loaded, |settings| settings.quotes_only = true)).unwrap();
    for (key, value) in strange {
        assert_eq!(local.get(key).as_deref(), Some(value));
    }
}
