"""The viewer: a local web page."""
