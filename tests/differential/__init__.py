"""Checks on Spark that fixes keep the rows, help, and end their finding. See docs/fixes.md."""
