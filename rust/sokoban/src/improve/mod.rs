//! Making a solution shorter.
