"""Seeded material for a class: the rounds of Guess the IoU, and printable worksheets."""
