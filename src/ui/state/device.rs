//! The on-device models as signals. A download goes on while the person moves between screens.

use std::{rc::Rc, time::Duration};

use footnote::{
    browser::{device, platform::WebStorage},
    device::{Chunks, Device, Encoder, Progress, READY},
    ports::Pending,
};
use futures::future::{AbortHandle, abortable};
use leptos::{prelude::*, task::spawn_local};

use super::app::app;

const IDLE_CHECK: Duration = Duration::from_secs(60);

pub struct OnDevice {
    pub device: Rc<Device>,
    /// Fires when a model comes or goes, here or in another tab.
    pub changed: Trigger,
    fetches: [Fetch; 2],
}

/// One model's download.
#[derive(Clone, Copy, Default)]
pub struct Fetch {
    /// The share that is in, while it is under way.
    pub percent: RwSignal<Option<usize>>,
    pub problem: RwSignal<Option<String>>,
    abort: StoredValue<Option<AbortHandle>>,
}

pub fn on_device() -> &'static OnDevice {
    thread_local! {
        static ON_DEVICE: &'static OnDevice = Box::leak(Box::new(OnDevice::new()));
    }
    ON_DEVICE.with(|on_device| *on_device)
}

impl OnDevice {
    fn new() -> Self {
        WebStorage::watch(|key| {
            if key.starts_with(READY) {
                on_device().changed.notify();
            }
        })
        .forget();
        set_interval(|| on_device().device.unload_if_idle(), IDLE_CHECK);
        Self {
            device: Rc::new(device::device(app().ports.clone())),
            changed: Trigger::new(),
            fetches: Default::default(),
        }
    }

    pub fn has(&self, model: Encoder) -> bool {
        self.changed.track();
        self.device.has(model)
    }

    pub fn fetch(&self, model: Encoder) -> Fetch {
        let [reader, judge] = self.fetches;
        if model == Encoder::Reader { reader } else { judge }
    }

    pub fn download(&'static self, model: Encoder, address: String) {
        self.bring(
            model,
            Box::new(move |progress| Box::pin(async move { self.device.download(model, &address, progress).await })),
        );
    }

    pub fn adopt(&'static self, model: Encoder, files: Vec<(usize, Chunks)>) {
        self.bring(model, Box::new(move |progress| Box::pin(self.device.adopt(model, files, progress))));
    }

    pub fn cancel(&self, model: Encoder) {
        self.fetch(model).abort.get_value().iter().for_each(AbortHandle::abort);
    }

    pub async fn remove(&self, model: Encoder) {
        self.cancel(model);
        let problem = self.device.remove(model).await.err();
        self.fetch(model).problem.set(problem.map(|cause| format!("It could not be removed, because {cause}.")));
        self.changed.notify();
    }

    fn bring(&'static self, model: Encoder, work: Bringing) {
        let Fetch { percent, problem, abort } = self.fetch(model);
        problem.set(device::memory().and_then(|gigabytes| model.refusal(gigabytes)));
        if percent.get_untracked().is_some() || problem.read_untracked().is_some() {
            return;
        }
        percent.set(Some(0));
        spawn_local(async move {
            let progress = |bytes: usize| {
                let now = Some(bytes / (model.bytes() / 100));
                percent.maybe_update(|shown| std::mem::replace(shown, now) != now);
            };
            let (work, handle) = abortable(work(&progress));
            abort.set_value(Some(handle));
            problem.set(work.await.ok().and_then(Result::err));
            percent.set(None);
            self.changed.notify();
        });
    }
}

type Bringing = Box<dyn for<'a> FnOnce(Progress<'a>) -> Pending<'a, Result<(), String>>>;
