//! Controls that every screen shares.

mod dialog;
mod elements;
mod fields;
mod fold;
mod notice;
mod result_notice;
mod select;
mod text_area;

pub use self::{
    dialog::Dialog,
    elements::{focus, focus_soon, unique_id},
    fields::{Check, Field, Segments},
    fold::Fold,
    notice::{AttentionHeading, Hint},
    result_notice::ResultNotice,
    select::Select,
    text_area::{Prompt, TextArea, TextBox, submits},
};
