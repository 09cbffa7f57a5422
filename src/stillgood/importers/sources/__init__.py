"""Other tools' stores. Each is one module that satisfies `Source`, and one line in `table`."""
