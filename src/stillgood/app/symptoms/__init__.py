"""The symptoms of lost context, caught as they happen."""
