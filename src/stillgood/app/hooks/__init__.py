"""What each moment of a session calls for."""
