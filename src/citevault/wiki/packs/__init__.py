"""The wiki for agents: a live index (`current`), and snapshots to `export` and `verify`."""
