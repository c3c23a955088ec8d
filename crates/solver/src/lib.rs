//! The solver chain and its Z3 workers.
