"""One SELECT: admitted, corrected, run and audited."""
