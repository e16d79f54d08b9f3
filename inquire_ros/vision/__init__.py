"""Frames from messages and recordings, their blobs, and observations."""
