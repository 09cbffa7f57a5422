"""The viewer: pages drawn on the server, for one user on this machine."""
