"""The pair report: nine feature sets, a linear SVM, every pair of words."""
