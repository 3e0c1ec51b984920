//! Puts a model's files on the shelf, from an address or from the person. Only the pinned bytes are ever used.

use std::cell::Cell;

use futures::{StreamExt, stream::LocalBoxStream};
use sha2::{Digest, Sha256};

use super::{Device, Encoder, File, catalog::PART_BYTES, ready_key};
use crate::{
    net::{
        address::Address,
        transport::{TICK, Timer},
    },
    ports::{Millis, NetworkError, Request},
};

const PATIENCE: Millis = 60_000;
/// Hashed between two chances to paint.
const SLICE_BYTES: usize = 256 << 10;

pub type Chunks = LocalBoxStream<'static, Result<Vec<u8>, NetworkError>>;

/// Hears how many of the model's bytes are in.
pub type Progress<'a> = &'a dyn Fn(usize);

/// One file on its way to the shelf.
struct Arrival<'a> {
    device: &'a Device,
    model: Encoder,
    file: File,
    hash: Sha256,
    /// Bytes on the shelf.
    kept: usize,
}

impl Device {
    /// Goes on from what the shelf holds, so dropping it loses at most one part. With no `address`, from Hugging Face.
    pub async fn download(&self, model: Encoder, address: &str, progress: Progress<'_>) -> Result<(), String> {
        let address = if address.trim().is_empty() { model.home() } else { address.to_owned() };
        let mut folder = Address::parse(&address).map_err(|problem| format!("This address {problem}."))?;
        folder.path.pop_if(|last| model.files().iter().any(|file| file.name == last));
        let mut before = 0;
        for file in (self.files)(model) {
            let mut arrival = Arrival::new(self, model, file);
            arrival.take_stock().await;
            progress(before + arrival.kept);
            if arrival.kept < file.bytes {
                let (timer, quiet) = (Timer::new(self.ports.clock.as_ref()), Cell::new(0));
                let heard = |bytes| {
                    quiet.set(0);
                    progress(before + bytes);
                };
                let mut is_silent = || quiet.replace(quiet.get() + TICK) >= PATIENCE;
                timer
                    .watch(arrival.fetch(&folder, &heard), &mut is_silent)
                    .await
                    .map_err(|_| broken_off(&folder))??;
            }
            arrival.verify().await?;
            before += file.bytes;
        }
        self.mark_ready(model)
    }

    /// Takes files that the person chose, each with its size. They are told apart by that, whatever they are called.
    pub async fn adopt(
        &self,
        model: Encoder,
        mut given: Vec<(usize, Chunks)>,
        progress: Progress<'_>,
    ) -> Result<(), String> {
        let (mut before, mut lacking) = (0, Vec::new());
        for file in (self.files)(model) {
            let mut arrival = Arrival::new(self, model, file);
            match given.iter().position(|(size, _)| *size == file.bytes) {
                Some(place) => {
                    let unreadable = format!("{} could not be read. Choose it again.", file.name);
                    arrival.keep(given.swap_remove(place).1, &|bytes| progress(before + bytes), unreadable).await?;
                }
                None => arrival.take_stock().await,
            }
            if arrival.kept < file.bytes {
                lacking.push(format!("{} ({} bytes)", file.name, file.bytes));
            } else {
                arrival.verify().await?;
            }
            before += file.bytes;
        }
        if !lacking.is_empty() {
            return Err(format!(
                "The {} still needs {}, from {}.",
                model.name(),
                lacking.join(" and "),
                model.repository()
            ));
        }
        self.mark_ready(model)
    }

    /// Whether any of the model is on the shelf.
    pub async fn has_begun(&self, model: Encoder) -> bool {
        let [first, _] = (self.files)(model);
        self.shelf.get(&format!("{}0", first.folder(model))).await.is_some()
    }

    fn mark_ready(&self, model: Encoder) -> Result<(), String> {
        self.ports.local.set(&ready_key(model), model.revision()).map_err(not_kept)
    }
}

impl<'a> Arrival<'a> {
    fn new(device: &'a Device, model: Encoder, file: File) -> Self {
        Self { device, model, file, hash: Sha256::new(), kept: 0 }
    }

    async fn take_stock(&mut self) {
        for key in self.file.parts(self.model) {
            let part = self.device.shelf.get(&key).await.filter(|part| part.len() == self.next_part());
            let Some(part) = part else { return };
            self.count(&part).await;
        }
    }

    async fn fetch(&mut self, folder: &Address, progress: Progress<'_>) -> Result<(), String> {
        let (name, host) = (self.file.name, folder.authority());
        let headers = Vec::from_iter((self.kept > 0).then(|| ("Range", format!("bytes={}-", self.kept))));
        let request = Request { url: format!("{}/{name}", folder.without_query()), headers, body: None };
        let response = self.device.ports.http.send(request).await.map_err(|_| {
            format!(
                "{host} could not be reached, or does not let a page fetch from it. Check the connection and try again."
            )
        })?;
        match response.status {
            206 => {}
            // A host that ignores the range sends the file from its start.
            200 => *self = Self::new(self.device, self.model, self.file),
            status => {
                return Err(format!("{host} answered {status} for {name}. Try again later, or give another address."));
            }
        }
        self.keep(response.body, progress, broken_off(folder)).await
    }

    /// `lost` is what the person is told if the bytes stop coming.
    async fn keep(&mut self, mut chunks: Chunks, progress: Progress<'_>, lost: String) -> Result<(), String> {
        let mut waiting = Vec::new();
        while self.kept < self.file.bytes {
            if waiting.len() < self.next_part() {
                let Some(chunk) = chunks.next().await else { return Err(self.refuse().await) };
                waiting.extend(chunk.map_err(|_| lost.clone())?);
                progress((self.kept + waiting.len()).min(self.file.bytes));
                continue;
            }
            let rest = waiting.split_off(self.next_part());
            let part = std::mem::replace(&mut waiting, rest);
            let key = format!("{}{}", self.file.folder(self.model), self.kept / PART_BYTES);
            self.device.shelf.put(&key, &part).await.map_err(not_kept)?;
            self.count(&part).await;
        }
        Ok(())
    }

    fn next_part(&self) -> usize {
        PART_BYTES.min(self.file.bytes - self.kept)
    }

    async fn count(&mut self, part: &[u8]) {
        for slice in part.chunks(SLICE_BYTES) {
            self.hash.update(slice);
            self.device.ports.clock.breathe().await;
        }
        self.kept += part.len();
    }

    async fn verify(&self) -> Result<(), String> {
        let hash: String = self.hash.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        if hash == self.file.sha256 { Ok(()) } else { Err(self.refuse().await) }
    }

    async fn refuse(&self) -> String {
        self.device.ports.local.remove(&ready_key(self.model));
        self.device.shelf.remove(&self.file.folder(self.model)).await.ok();
        format!(
            "That {} is not the one from {}, so it was thrown away. Try again, or get it from somewhere else.",
            self.file.name,
            self.model.repository()
        )
    }
}

fn broken_off(folder: &Address) -> String {
    format!("The download from {} broke off. Try again, and it goes on from where it stopped.", folder.authority())
}

fn not_kept(cause: crate::ports::StoreError) -> String {
    format!("The model could not be kept, because {cause}. Everything else works without it.")
}
