//! Fetching the on-device models.

use footnote::{
    device::{Device, Encoder::Reader},
    ports::Request,
};

use crate::support::{
    Ending, HttpReply, World,
    device::{Machine, VOCABULARY, WEIGHTS, chosen},
    header,
};

const MEGABYTE: usize = 1 << 20;

fn set_up() -> (World, Machine, Device) {
    let (world, machine) = (World::new(1), Machine::default());
    world.network.serve(host);
    let device = machine.device(world.ports());
    (world, machine, device)
}

/// Sends a megabyte a second, from where the request asks.
fn host(request: &Request) -> HttpReply {
    let file = if request.url.ends_with("/tokenizer.json") { VOCABULARY } else { &WEIGHTS };
    let from = header(request, "range").map(|range| range["bytes=".len()..range.len() - 1].parse().unwrap());
    let chunks = file[from.unwrap_or(0)..].chunks(MEGABYTE).map(|chunk| (1_000, chunk.to_vec())).collect();
    HttpReply { status: Some(if from.is_some() { 206 } else { 200 }), chunks, ..HttpReply::default() }
}

fn download(world: &World, device: &Device, address: &str) -> Result<(), String> {
    world.run(device.download(Reader, address, &drop))
}

fn ranges(world: &World) -> Vec<String> {
    world.network.sent().iter().filter_map(|sent| header(&sent.request, "range").map(String::from)).collect()
}

#[test]
fn it_comes_from_one_revision_with_no_key_and_only_once() {
    let (world, _, device) = set_up();
    assert!(!device.has(Reader));
    download(&world, &device, "").unwrap();
    download(&world, &device, "").unwrap();
    let home =
        "https://huggingface.co/cross-encoder/ms-marco-MiniLM-L6-v2/resolve/233902d25c440f23af6f7d6e94d2946bac0bee0a";
    let sent = world.network.sent();
    let urls: Vec<&str> = sent.iter().map(|sent| sent.request.url.as_str()).collect();
    assert_eq!(urls, [format!("{home}/tokenizer.json"), format!("{home}/model.safetensors")]);
    assert!(device.has(Reader) && sent.iter().all(|sent| sent.request.headers.is_empty()));
}

#[test]
fn an_address_is_taken_as_people_paste_it() {
    for typed in
        ["https://mirror.example/m", " mirror.example/m/ ", "https://mirror.example/m/model.safetensors?download=true"]
    {
        let (world, _, device) = set_up();
        download(&world, &device, typed).unwrap();
        assert_eq!(world.network.sent()[0].request.url, "https://mirror.example/m/tokenizer.json", "{typed}");
    }
}

#[test]
fn it_goes_on_from_the_last_whole_part_after_a_break_a_silence_or_a_cancel() {
    for ending in [Some(Ending::Drop), Some(Ending::Stall), None] {
        let (world, machine, device) = set_up();
        world.network.serve(move |request| match ending.filter(|_| request.url.ends_with("safetensors")) {
            Some(ending) => host(request).cut(6, ending),
            None => host(request),
        });
        let cancel_at = world.now() + 6_500;
        let outcome =
            world.run_until(device.download(Reader, "", &drop), || ending.is_none() && world.now() > cancel_at);
        assert!(outcome.is_none_or(|outcome| outcome.unwrap_err().contains("goes on from where it stopped")));
        assert!(!device.has(Reader) && world.run(device.has_begun(Reader)));

        world.network.serve(host);
        let reloaded = machine.device(world.ports());
        download(&world, &reloaded, "").unwrap();
        assert_eq!(ranges(&world), [format!("bytes={}-", 4 * MEGABYTE)], "{ending:?}");
    }
}

#[test]
fn a_host_that_ignores_the_range_still_gives_the_right_file() {
    let (world, _, device) = set_up();
    world.network.serve(|request| host(request).cut(6, Ending::Drop));
    download(&world, &device, "").unwrap_err();
    world.network.serve(|request| host(&Request { headers: Vec::new(), ..request.clone() }));
    download(&world, &device, "").unwrap();
    assert!(device.has(Reader));
}

#[test]
fn other_bytes_are_thrown_away_and_never_run() {
    let mut altered = WEIGHTS.clone();
    altered[5 * MEGABYTE] ^= 1;
    for body in [altered, b"<html>Sign in to this network</html>".to_vec()] {
        let (world, machine, device) = set_up();
        world.network.serve_in_turn([HttpReply::new(200, VOCABULARY), HttpReply::new(200, body)]);
        assert!(download(&world, &device, "").unwrap_err().contains("model.safetensors is not the one"));
        assert_eq!(machine.shelf.borrow().values().collect::<Vec<_>>(), [VOCABULARY]);
        assert!(world.run(device.score::<1>(Reader, &[])).is_err());
    }
}

#[test]
fn each_failure_names_its_cause() {
    let (world, machine, device) = set_up();
    machine.is_full.replace(true);
    assert!(download(&world, &device, "").unwrap_err().contains("storage is full"));
    world.network.serve_in_turn([HttpReply::new(404, ""), HttpReply::unreachable()]);
    assert!(download(&world, &device, "").unwrap_err().starts_with("huggingface.co answered 404"));
    assert!(download(&world, &device, "").unwrap_err().starts_with("huggingface.co could not be reached"));
    assert!(download(&world, &device, "ftp://mirror.example").unwrap_err().contains("must start with http"));
}

#[test]
fn the_persons_files_may_come_one_at_a_time_and_make_no_request() {
    let (world, machine, device) = set_up();
    let lacking = world.run(device.adopt(Reader, vec![chosen(b"notes"), chosen(&WEIGHTS)], &drop)).unwrap_err();
    assert!(lacking.contains("still needs tokenizer.json (12 bytes), from"), "{lacking}");
    world.run(device.adopt(Reader, vec![chosen(VOCABULARY)], &drop)).unwrap();
    assert!(device.has(Reader) && world.network.sent().is_empty());
    world.run(device.remove(Reader)).unwrap();
    assert!(!device.has(Reader) && machine.shelf.borrow().is_empty());
}

#[test]
fn a_model_that_the_browser_has_cleared_is_offered_again() {
    let (world, machine, device) = set_up();
    download(&world, &device, "").unwrap();
    machine.shelf.borrow_mut().pop_last();
    assert!(world.run(device.score::<1>(Reader, &[])).unwrap_err().contains("Download it again"));
    assert!(!device.has(Reader));
}
