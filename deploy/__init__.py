"""A whole team on one machine, for `make team`, the tests and the soak benchmark."""
