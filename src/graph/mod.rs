//! The runtime: typed nodes, fan-out, reducers, gates and the log. It knows nothing of research.
