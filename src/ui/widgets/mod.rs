//! Controls that every screen shares.

mod back;
mod dialog;
mod double_click;
mod elements;
mod fields;
mod fold;
mod notice;
mod result_notice;
mod select;
mod text_area;

pub use self::{
    back::{closes_on_back, follow_back},
    dialog::Dialog,
    double_click::guard_double_clicks,
    elements::{bring_into_view, focus, focus_soon, unique_id},
    fields::{Check, Field, Segments},
    fold::Fold,
    notice::{AttentionHeading, Hint},
    result_notice::ResultNotice,
    select::Select,
    text_area::{Prompt, TextArea, TextBox, submits},
};
