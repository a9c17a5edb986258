"""From recordings on disk to batches of scenes."""
