"""The Python interface. `rulesql` exports its public names."""
