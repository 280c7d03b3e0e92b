"""Files become sources here. Start in `api.py`; `sync.py` lists the stages of a document."""
