//! Checking a text that the person pasted. It needs no plan and no writer: its pages are found, and it is checked.

pub mod locator;
