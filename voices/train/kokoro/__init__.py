"""Trains the source-filter vocoder that serves all of Kokoro's voices."""
