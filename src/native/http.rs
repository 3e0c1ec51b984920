//! Streaming HTTP, with a thread for each request.

use std::{io::Read, thread};

use futures::channel::{mpsc, oneshot};
use ureq::{
    Agent, Body, RequestBuilder,
    tls::{RootCerts, TlsConfig},
};

use crate::ports::{Http, NetworkError, Pending, Request, Response};

pub struct ThreadedHttp(Agent);

impl Default for ThreadedHttp {
    fn default() -> Self {
        let user_agent = concat!("Footnote/", env!("CARGO_PKG_VERSION"));
        // The system's own certificates, which a company's network may have added to.
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
        Self(Agent::config_builder().tls_config(tls).http_status_as_error(false).user_agent(user_agent).build().into())
    }
}

impl Http for ThreadedHttp {
    fn send(&self, request: Request) -> Pending<'static, Result<Response, NetworkError>> {
        let agent = self.0.clone();
        let (send_head, head) = oneshot::channel();
        let (send_chunk, chunks) = mpsc::unbounded();
        thread::spawn(move || {
            let Ok(response) = call(&agent, &request) else { return };
            let retry_after = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
            if send_head.send((response.status().as_u16(), retry_after.map(String::from))).is_err() {
                return;
            }
            let mut body = response.into_body().into_reader();
            loop {
                let mut chunk = vec![0; 16 * 1024];
                match body.read(&mut chunk) {
                    Ok(0) => return,
                    Ok(length) => chunk.truncate(length),
                    Err(_) => return drop(send_chunk.unbounded_send(Err(NetworkError))),
                }
                if send_chunk.unbounded_send(Ok(chunk)).is_err() {
                    return;
                }
            }
        });
        Box::pin(async move {
            let (status, retry_after) = head.await.map_err(|_| NetworkError)?;
            Ok(Response { status, retry_after, body: Box::pin(chunks) })
        })
    }

    fn online(&self) -> bool {
        true
    }

    fn origin(&self) -> String {
        "http://localhost".into()
    }
}

fn call(agent: &Agent, request: &Request) -> Result<ureq::http::Response<Body>, ureq::Error> {
    match &request.body {
        Some(body) => with_headers(agent.post(&request.url), request).send(body),
        None => with_headers(agent.get(&request.url), request).call(),
    }
}

fn with_headers<B>(builder: RequestBuilder<B>, request: &Request) -> RequestBuilder<B> {
    request.headers.iter().fold(builder, |builder, (name, value)| builder.header(*name, value))
}
