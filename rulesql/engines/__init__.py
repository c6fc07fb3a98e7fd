"""Each engine runs statements, fetches Arrow and cleans up. None knows what the statements mean."""
