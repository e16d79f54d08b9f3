"""The simulated sorting cell: its scene, its people, its conveyor and its arm."""
