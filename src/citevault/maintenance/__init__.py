"""Jobs on a vault as a whole: opening, checking, purging, backing up and copying it."""
