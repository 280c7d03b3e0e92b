"""Language models. Every call goes through `model.Model.call`: queued, claimed, retained, read."""
