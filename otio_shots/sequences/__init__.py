"""From shots to sequences, by the cophenetic criterion.

References
----------
Veneau, Ronfard and Bouthemy (2000), From video shot clustering to sequence segmentation, ICPR.
"""
