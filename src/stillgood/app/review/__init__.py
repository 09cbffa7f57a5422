"""The parts of the inbox that `app.reviewing` puts together."""
