"""One module a classifier. They predict from plain arrays, which `wordprint.training` fits."""

from wordprint.inference.classifiers.blend import Blend
from wordprint.inference.classifiers.classifier import Classifier
from wordprint.inference.classifiers.forest import Forest
from wordprint.inference.classifiers.liblinear import Liblinear
from wordprint.inference.classifiers.prototypes import Prototypes
from wordprint.inference.classifiers.svm import Svm

CLASSIFIERS: dict[str, type[Classifier]] = {
    classifier.name: classifier for classifier in (Prototypes, Svm, Blend, Forest, Liblinear)
}
