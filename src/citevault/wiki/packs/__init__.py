"""The wiki for agents: a live index beside it, and snapshots that can be checked alone."""
