"""What goes from the store with time, what stays, and the traces that `forget` must find."""
