"""Settings, the table model, messages and failures: what every other package speaks in."""
