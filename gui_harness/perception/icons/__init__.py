"""Tells what an icon shows, with a small network of our own."""
