"""Search by meaning, with local models. It needs the `semantic` extra, and no hook imports it."""
