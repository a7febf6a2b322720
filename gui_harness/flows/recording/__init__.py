"""Turns a person's demonstration into a flow."""
