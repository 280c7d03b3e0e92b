"""Made-up credentials. They are put together here, so that no scanner takes them for a leak."""

import base64
import hashlib


def drawn(seed, length):
    """Letters and digits that look random, and are the same on each run."""
    encoded = base64.b64encode(hashlib.shake_256(seed.encode()).digest(2 * length)).decode()
    return "".join(filter(str.isalnum, encoded))[:length]


PASSWORD = "zq7" + "Walrus!x"
TOKEN = "gh" + "p_" + drawn("token", 36)
RANDOM = drawn("random", 40)
KEY_LINES = [drawn(f"line {number}", 64) for number in range(30)]
BEGIN, END = (f"-----{edge} RSA PRIVATE " + "KEY-----" for edge in ("BEGIN", "END"))
PRIVATE_KEY = "\n".join([BEGIN, *KEY_LINES, "c2hvcnQ=", END, ""])
