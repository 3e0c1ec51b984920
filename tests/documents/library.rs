use std::{future::Future, rc::Rc};

use footnote::{
    ports::{DurableStore, StoreError, Write},
    sources::{
        Freshness, Query, Source, SourceFault,
        documents::{Addition, Library, MAX_DOCUMENTS, Refusal, pack},
    },
};

use crate::{
    reading,
    support::{Recorder, World},
};

fn setting() -> (World, Library) {
    let world = World::new(1);
    let library = Library::new(world.ports());
    (world, library)
}

fn add<'a>(library: &'a Library, name: &str, text: &str) -> impl Future<Output = Result<Addition, Refusal>> + use<'a> {
    let mut records = Vec::new();
    let entry = pack(reading(name, text).document, Vec::new(), &mut |record| records.push(record));
    library.add(entry, records, &|_, _| {})
}

fn id(addition: Result<Addition, Refusal>) -> String {
    let (Addition::New(entry) | Addition::Known(entry)) = addition.unwrap();
    entry.origin.id
}

fn hits(world: &World, library: &Library, terms: &str) -> Vec<String> {
    let query = Query { terms: terms.to_owned(), ..Query::default() };
    world.run(library.search(&query, &Recorder::default())).unwrap().into_iter().map(|hit| hit.title).collect()
}

fn stored(world: &World) -> Vec<(String, String)> {
    world.run(world.storage.durable.scan("")).unwrap()
}

/// Two tables, each over many pieces and several transactions.
fn ledger() -> String {
    let rows =
        |noun: &str| (0..1500).map(|number| format!("{noun} of the northern harbour,{number}\n")).collect::<String>();
    format!("Ship,Tons\n{}\nLamp,Wicks\n{}", rows("Brig"), rows("Light"))
}

#[test]
fn a_large_document_is_stored_in_small_pieces_and_comes_back_whole() {
    let (world, library) = setting();
    let id = id(world.run(add(&library, "ledger.csv", &ledger())));
    assert!(stored(&world).iter().all(|(_, value)| value.len() < 128 << 10));
    let loaded = world.run(library.read(&id, Freshness::Stored)).unwrap();
    let mut wanted = reading("ledger.csv", ledger()).document;
    wanted.origin.retrieved = world.now();
    assert_eq!((loaded.tables.len(), &*loaded), (2, &wanted));
    assert!(Rc::ptr_eq(&loaded, &world.run(library.read(&id, Freshness::Newest)).unwrap()));

    world.run(library.delete(&id)).unwrap();
    assert_eq!(stored(&world), []);
    assert_eq!(world.run(library.read(&id, Freshness::Stored)).unwrap_err().kind, SourceFault::Missing);
}

#[test]
fn a_long_table_is_stored_without_its_sentences_and_gets_them_back() {
    let (world, library) = setting();
    let csv = format!("Harbour log\n\nShip,Tons\n{}\nLamp,Wicks\nNorth,2", "Brig  of Vey,40\n".repeat(5000));
    let id = id(world.run(add(&library, "log.csv", &csv)));
    assert!(stored(&world).iter().all(|(_, value)| !value.contains("Ship: Brig")));
    let loaded = world.run(library.read(&id, Freshness::Stored)).unwrap();
    let texts: Vec<&str> = loaded.sentences.iter().map(|sentence| sentence.text.as_str()).collect();
    assert_eq!(texts[5000..], ["Row: 5003; Ship: Brig of Vey; Tons: 40", "Row: 5006; Lamp: North; Wicks: 2"]);
    assert!(loaded.sentences.iter().enumerate().all(|(number, sentence)| sentence.block == number));
    assert_eq!(world.run(library.opening(loaded.origin.clone())).unwrap().sentences[..3], loaded.sentences[..3]);
    assert_eq!(world.run(library.find("brig")).unwrap()[0].sentences, 5002);
}

#[test]
fn two_files_of_one_name_are_cited_apart_and_a_backup_keeps_to_the_limit() {
    let (world, library) = setting();
    for number in 0..3 {
        world.run(add(&library, "log.txt", &format!("Berth {number} is free."))).unwrap();
    }
    let mut names = hits(&world, &library, "berth");
    names.sort();
    assert_eq!(names, ["log (2).txt", "log (3).txt", "log.txt"]);

    let (other, nearly_full) = setting();
    for number in 2..MAX_DOCUMENTS {
        other.run(add(&nearly_full, &format!("{number}.txt"), &format!("Lamp {number} is lit."))).unwrap();
    }
    assert_eq!(other.run(nearly_full.restore(stored(&world))), Ok((2, 1)));
    assert_eq!(hits(&other, &nearly_full, "berth").len(), 2);
    assert_eq!(stored(&other).iter().filter(|(_, value)| value.contains("Berth")).count(), 2);
}

#[test]
fn the_same_text_is_kept_once_under_its_first_name() {
    let (world, library) = setting();
    world.run(add(&library, "first.txt", "The wall is long.")).unwrap();
    let again = world.run(add(&library, "copy.txt", "The wall is long.\r\n"));
    assert!(matches!(again, Ok(Addition::Known(entry)) if entry.origin.title == "first.txt"));
    assert_eq!(world.run(library.list()).unwrap().documents.len(), 1);
}

#[test]
fn a_small_library_offers_everything_and_a_large_one_only_what_matches() {
    let (world, library) = setting();
    world.run(add(&library, "lamps.txt", "The lamps burn oil. Each lamp has a wick.")).unwrap();
    world.run(add(&library, "walls.txt", "The wall has one lamp. 潮の満ち引き。")).unwrap();
    assert_eq!(hits(&world, &library, "summarise this").len(), 2);
    assert_eq!(hits(&world, &library, "満ち引き"), ["walls.txt", "lamps.txt"]);
    assert_eq!(world.run(library.find("summarise this")).unwrap(), []);
    for number in 2..MAX_DOCUMENTS {
        world.run(add(&library, &format!("{number}.txt"), &format!("Berth {number} is free."))).unwrap();
    }
    assert_eq!(hits(&world, &library, "What do the lamps burn?"), ["lamps.txt", "walls.txt"]);
    assert_eq!(hits(&world, &library, "berth 17")[0], "17.txt");
    assert_eq!(hits(&world, &library, "summarise this"), [""; 0]);
    assert_eq!(world.run(add(&library, "more.txt", "One too many.")), Err(Refusal::LibraryFull));
}

#[test]
fn a_document_cut_off_at_any_write_is_never_listed_and_leaves_nothing() {
    for writes in 1.. {
        let (world, library) = setting();
        if world.run_and_crash(add(&library, "ledger.csv", &ledger()), writes).is_some()
            || !world.run(library.list()).unwrap().documents.is_empty()
        {
            assert!(writes > 2);
            world.run(library.remove_unfinished()).unwrap();
            assert_eq!(hits(&world, &library, "brig"), ["ledger.csv"]);
            return;
        }
        assert_ne!(stored(&world), []);
        world.run(library.remove_unfinished()).unwrap();
        assert_eq!(stored(&world), []);
    }
}

#[test]
fn a_full_store_refuses_the_document_and_keeps_the_others() {
    let (world, library) = setting();
    world.run(add(&library, "wall.txt", "The wall is long.")).unwrap();
    let before = stored(&world);
    world.storage.durable_quota.set(Some(400_000));
    assert_eq!(world.run(add(&library, "ledger.csv", &ledger())), Err(StoreError::Full.into()));
    assert_eq!(stored(&world), before);
}

#[test]
fn damaged_and_newer_records_are_kept_and_hide_nothing() {
    let (world, library) = setting();
    let [good, newer, holed] = ["Good.", "Newer.", "Holed."].map(|text| id(world.run(add(&library, "a.txt", text))));
    let key = format!("library/entry/{newer}");
    let entry =
        world.run(world.storage.durable.get(&key)).unwrap().unwrap().replace(r#""version":1"#, r#""version":99"#);
    let broken = Write::Put("library/entry/x".into(), "{".into());
    let damage = vec![Write::Put(key, entry), broken, Write::Delete(format!("library/text/{holed}/0"))];
    world.run(world.storage.durable.write(damage)).unwrap();
    let before = stored(&world);

    assert_eq!(world.run(library.list()).unwrap().unreadable, [newer, "x".to_owned()]);
    assert_eq!(world.run(library.read(&good, Freshness::Stored)).unwrap().sentences[0].text, "Good.");
    assert!(world.run(library.read(&holed, Freshness::Stored)).unwrap_err().message.contains("a (3).txt is damaged"));
    assert_eq!(world.run(add(&library, "a.txt", "Newer.")), Err(Refusal::UnreadableCopy));
    world.run(library.remove_unfinished()).unwrap();
    assert_eq!(stored(&world), before);
}

#[test]
fn a_store_that_cannot_be_read_is_a_failure_and_not_an_empty_search() {
    let (world, library) = setting();
    world.storage.durable_blocked.set(true);
    let failure = world.run(library.search(&Query::default(), &Recorder::default())).unwrap_err();
    assert_eq!(failure.kind, SourceFault::Failed);
}
