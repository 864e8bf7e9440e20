"""Score comparing and searching beside MFCC with DTW, and make their reference statistics."""
