"""One module a classifier. scikit-learn fits them; they predict from plain arrays."""

from wordprint.learning.classifiers.blend import Blend
from wordprint.learning.classifiers.classifier import Classifier
from wordprint.learning.classifiers.forest import Forest
from wordprint.learning.classifiers.liblinear import Liblinear
from wordprint.learning.classifiers.prototypes import Prototypes
from wordprint.learning.classifiers.svm import Svm

CLASSIFIERS: dict[str, type[Classifier]] = {
    classifier.name: classifier for classifier in (Prototypes, Svm, Blend, Forest, Liblinear)
}
