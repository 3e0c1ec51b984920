//! The page cache, as a wiki uses it.

use footnote::{
    ports::Write,
    sources::{Freshness::*, MAX_CACHE_BYTES, MAX_CACHED_PAGES, PAGE_EXPIRY, Source, SourceFault},
};
use futures::future::join_all;

use crate::wiki::{Desk, article};

#[test]
fn branches_that_want_one_page_fetch_it_once() {
    for freshness in [Recent, Newest] {
        let desk = Desk::new("");
        let pages = desk.world.run(join_all([(); 4].map(|()| desk.wiki.read("en:Tide", freshness))));
        assert!(pages.iter().all(|page| page.is_ok() && *page == pages[0]));
        assert_eq!(desk.world.network.count(), 1);
    }
}

#[test]
fn a_page_outlives_its_tab_until_it_expires() {
    let first = Desk::new("");
    assert_eq!(first.read("en:Tide", Stored).unwrap_err().kind, SourceFault::Missing);
    let page = first.read("en:Tide", Recent).unwrap();
    let desk = Desk::in_new_tab(&first.world, "");
    desk.world.network.serve(|_| article("Tide", 78, "<p>The sea rises twice.</p>"));
    assert_eq!(desk.read("en:Tide", Recent), Ok(page.clone()));
    desk.world.clock.skip(PAGE_EXPIRY);
    assert_eq!((desk.read("en:Tide", Stored), desk.world.network.count()), (Ok(page.clone()), 1));
    assert_ne!(desk.read("en:Tide", Recent).unwrap().origin.id, page.origin.id);
}

#[test]
fn the_newest_is_always_fetched_and_keeps_its_id_only_if_its_text_is_the_same() {
    let desk = Desk::new("");
    desk.world.network.serve_in_turn(
        ["<p>High.</p>", "<p>High.</p><!-- later -->", "<p>Low.</p>"].map(|html| article("Tide", 7, html)),
    );
    let ids = [(); 3].map(|()| desk.read("en:Tide", Newest).unwrap().origin.id.clone());
    assert!(ids[0] == ids[1] && ids[1] != ids[2] && desk.world.network.count() == 3);
}

#[test]
fn two_wikis_never_share_a_page() {
    let desk = Desk::new("one.example/api.php");
    desk.read("wiki:Tide", Recent).unwrap();
    assert!(Desk::in_new_tab(&desk.world, "two.example/api.php").read("wiki:Tide", Stored).is_err());
}

#[test]
fn a_failing_store_never_fails_a_read() {
    let faults: [fn(&Desk); 4] = [
        |desk| desk.world.storage.durable_blocked.set(true),
        |desk| desk.world.storage.durable_quota.set(Some(10)),
        |desk| desk.world.storage.durable_delay.set(3_600_000),
        |desk| {
            desk.world
                .storage
                .durable
                .apply(vec![Write::Put("cache/pages/wiki/en/Tide".into(), "{damaged".into())])
                .unwrap()
        },
    ];
    for fault in faults {
        let desk = Desk::new("");
        fault(&desk);
        let page = desk.read("en:Tide", Recent).unwrap();
        assert_eq!((desk.read("en:Tide", Recent), desk.world.network.count()), (Ok(page), 1));
        assert!(desk.world.clock.elapsed() <= 2_100);
    }
}

#[test]
fn the_oldest_pages_go_first_and_nothing_else_is_touched() {
    let desk = Desk::new("");
    let store = &desk.world.storage.durable;
    store.apply(vec![Write::Put("runs/1".into(), "mine".into())]).unwrap();
    for number in 0..MAX_CACHED_PAGES + 2 {
        desk.read(&format!("en:Page {number}"), Recent).unwrap();
    }
    let stored = |title: &str| Desk::in_new_tab(&desk.world, "").read(&format!("en:{title}"), Stored).is_ok();
    assert_eq!(
        (store.entries("cache/pages/").len(), stored("Page 1"), stored("Page 2")),
        (MAX_CACHED_PAGES, false, true)
    );

    let huge = format!("{:015} {}", desk.world.now() + 1, MAX_CACHE_BYTES - 1_000);
    store.apply(vec![Write::Put("cache/sizes/wiki/en/Page 9".into(), huge)]).unwrap();
    desk.read("en:Tide", Recent).unwrap();
    assert_eq!((store.entries("cache/pages/").len(), stored("Page 9"), stored("Tide")), (2, true, true));

    desk.world.storage.durable_quota.set(Some(0));
    store.apply(vec![Write::Delete("cache/sizes/wiki/en/Page 9".into())]).unwrap();
    desk.read("en:Moon", Recent).unwrap();
    assert_eq!(store.entries(""), [("runs/1".into(), "mine".into())]);
}
