"""The watched folder: noticing videos, waiting until they are whole, and remembering what is done."""
