use std::cell::Cell;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::{Either, FutureExt, Shared, select};
use gloo::events::EventListener;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageChannel, MessageEvent, MessagePort, WorkerOptions, WorkerType};

use super::json;
use crate::texts::t;

/// The near end of a message channel.
pub struct Inbox {
    port: MessagePort,
    _messages: EventListener,
}

impl Inbox {
    /// Also gives the far end, to be handed to a worker or a worklet.
    pub fn open(mut receive: impl FnMut(JsValue) + 'static) -> (Self, MessagePort) {
        let channel = MessageChannel::new().expect("a channel can always be made");
        let port = channel.port1();
        let messages =
            EventListener::new(&port, "message", move |event| receive(event.unchecked_ref::<MessageEvent>().data()));
        port.start();
        (Self { port, _messages: messages }, channel.port2())
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.port.close();
    }
}

/// A module worker that answers each request on the port that comes with it, with `Ok` or `Err`.
pub struct Worker {
    worker: web_sys::Worker,
    failure: Shared<oneshot::Receiver<()>>,
    _errors: EventListener,
}

impl Worker {
    pub fn spawn(script: &str) -> Rc<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = web_sys::Worker::new_with_options(script, &options).expect("the script is our own");
        let (fail, failure) = oneshot::channel();
        let errors = EventListener::once(&worker, "error", move |_| _ = fail.send(()));
        Rc::new(Self { worker, failure: failure.shared(), _errors: errors })
    }

    /// An error is ready to show. `transfer` holds the ports and buffers in `request` to give away.
    pub async fn ask<T: DeserializeOwned>(&self, request: &impl Serialize, transfer: &[&JsValue]) -> Result<T, String> {
        let (answer, answered) = oneshot::channel();
        let answer = Cell::new(Some(answer));
        let (_inbox, port) = Inbox::open(move |reply| _ = answer.take().map(|answer| answer.send(reply)));
        let given: js_sys::Array = [&port.into()].iter().chain(transfer).collect();
        self.worker.post_message_with_transfer(&json::to_js(request), &given).map_err(|_| t("worker.failed"))?;
        match select(answered, self.failure.clone()).await {
            Either::Left((Ok(reply), _)) => serde_wasm_bindgen::from_value(reply).map_err(|error| error.to_string())?,
            _ => Err(t("worker.failed")),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
