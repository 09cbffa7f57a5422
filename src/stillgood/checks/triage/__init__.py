"""What becomes of a finding: it is ignored, already known, or fixed."""
