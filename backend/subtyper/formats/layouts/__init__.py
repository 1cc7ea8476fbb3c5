"""The tables of particular programs. catalogue.py lists them."""
