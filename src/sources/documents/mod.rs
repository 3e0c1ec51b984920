//! The person's own documents. `read` runs in the reader worker; the rest runs on the page.

mod index;
mod library;
mod limits;
pub mod read;
mod records;
mod typed;

pub use library::{Addition, Library, Listing};
pub use limits::*;
pub use records::{Entry, Record, pack};
pub use typed::{Choices, Column, ColumnKind, Guess, Topic, TypedRows, typed_rows};
