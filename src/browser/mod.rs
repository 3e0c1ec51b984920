//! The ports, as a browser provides them.
