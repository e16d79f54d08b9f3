"""From camera messages and recordings to colour blobs and observations."""
