"""The one error that Tez raises on purpose."""


class TezError(Exception):
    """Something the user can put right; the message is one line that names the cause."""
