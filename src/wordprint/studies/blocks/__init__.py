"""The block report: statistics of spectrogram blocks, a forest and an SVM, on digits."""
