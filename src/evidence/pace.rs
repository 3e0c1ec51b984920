//! Breaks long work into short stretches.

/// Awaited often during long work, so that the caller can let the page paint.
pub type Pause<'a> = &'a dyn Fn() -> futures::future::LocalBoxFuture<'static, ()>;

/// About a millisecond of work in a browser, counted in bytes of text handled.
const STRETCH: usize = 8_192;

pub(super) struct Pace<'a> {
    pause: Pause<'a>,
    done: usize,
}

impl<'a> Pace<'a> {
    pub fn new(pause: Pause<'a>) -> Self {
        Self { pause, done: 0 }
    }

    /// Counts work as great as reading `bytes` of text, and pauses once a stretch is done.
    pub async fn spend(&mut self, bytes: usize) {
        self.done = self.done.saturating_add(bytes);
        if self.done >= STRETCH {
            self.done = 0;
            (self.pause)().await;
        }
    }
}
