//! Gets the on-device models for an evaluation.

use std::{cell::Cell, path::PathBuf, rc::Rc};

use footnote::{
    device::{Device, Encoder},
    native,
    ports::Ports,
};

/// `./x eval` says where the models are kept and which program runs them.
pub async fn device(ports: &Ports, models: &[Encoder]) -> Result<Rc<Device>, String> {
    let path = |name: &str| std::env::var_os(name).map(PathBuf::from).ok_or(format!("{name} is not set: use ./x eval"));
    let device = native::device(ports.clone(), path("FOOTNOTE_MODELS")?, path("FOOTNOTE_ENCODER")?);
    for &model in models {
        let is_announced = Cell::new(device.has_begun(model).await);
        let announce = |_| {
            if !is_announced.replace(true) {
                eprintln!("Downloading {} ({} MB), once", model.repository(), model.bytes() / 1_000_000);
            }
        };
        device.download(model, "", &announce).await?;
    }
    Ok(Rc::new(device))
}
