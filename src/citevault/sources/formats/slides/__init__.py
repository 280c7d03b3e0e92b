"""Read presentations. `pptx`, `ppt` and `odp` give slides of shapes, and `deck` writes them."""
