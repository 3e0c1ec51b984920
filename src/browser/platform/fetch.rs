//! HTTP through `fetch`.

use futures::{Stream, StreamExt, stream};
use gloo_net::http::{Headers, Request as Outgoing};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use web_sys::{AbortController, RequestCredentials, RequestRedirect};

use super::window;
use crate::ports::{Http, NetworkError, Pending, Request, Response};

pub struct Fetch;

impl Http for Fetch {
    fn send(&self, request: Request) -> Pending<'static, Result<Response, NetworkError>> {
        Box::pin(async move { send(request).await.ok_or(NetworkError) })
    }

    fn online(&self) -> bool {
        window().navigator().on_line()
    }

    fn origin(&self) -> String {
        window().origin()
    }
}

/// Ends the request, and with it a provider's billing, when the caller loses interest.
struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub fn chunks(bytes: web_sys::ReadableStream) -> impl Stream<Item = Result<Vec<u8>, NetworkError>> {
    let chunks = wasm_streams::ReadableStream::from_raw(bytes).into_stream();
    chunks.map(|chunk| chunk.map(|bytes| bytes.unchecked_into::<Uint8Array>().to_vec()).map_err(|_| NetworkError))
}

async fn send(request: Request) -> Option<Response> {
    // gloo's own setter throws on a value that no header can hold.
    let headers = web_sys::Headers::new().ok()?;
    for (name, value) in &request.headers {
        headers.set(name, value).ok()?;
    }
    // A key goes only to the address that it was entered for.
    let redirect = if headers.has("authorization").ok()? { RequestRedirect::Error } else { RequestRedirect::Follow };
    let abort = AbortOnDrop(AbortController::new().ok()?);
    let builder = if request.body.is_some() { Outgoing::post(&request.url) } else { Outgoing::get(&request.url) }
        .headers(Headers::from_raw(headers))
        .credentials(RequestCredentials::Omit)
        .redirect(redirect)
        .abort_signal(Some(&abort.0.signal()));
    let outgoing = match request.body {
        Some(body) => builder.body(body),
        None => builder.build(),
    };
    let response = outgoing.ok()?.send().await.ok()?;
    let body = stream::iter(response.body().map(chunks)).flatten().inspect(move |_| {
        let _held_while_streaming = &abort;
    });
    Some(Response {
        status: response.status(),
        retry_after: response.headers().get("retry-after"),
        body: body.boxed_local(),
    })
}
