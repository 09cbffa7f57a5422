"""A throwaway repository in which `stillgood demo` plays out a working day."""
