"""How the shipped bundle is made. `make model` runs it, through `model_export.shipped`."""
