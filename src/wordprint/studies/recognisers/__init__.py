"""What is measured of a recogniser, besides its accuracy."""
