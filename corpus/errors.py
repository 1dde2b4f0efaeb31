"""The one error that making a corpus raises."""


class CorpusError(Exception):
    """A page could not be made. The message names the cause."""
