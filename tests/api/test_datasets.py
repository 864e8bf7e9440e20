"""What `train` learns from, besides the recordings."""

from tests.voices import WORDS, write_corpus
from wordprint.api.datasets import prepare_data
from wordprint.datasets.generated import background_words, make_background
from wordprint.training.recipe import Recipe

RECIPE = Recipe(copies=0, background_words=3)


def background_for(recordings):
    return prepare_data(recordings, [], None, (), RECIPE)[0].background


def test_the_cached_background_is_the_one_that_would_be_made(recordings, project):
    made = make_background(WORDS, project / "made", count=3)
    for cached in background_for(recordings), background_for(recordings):
        assert cached.items == made.items
        assert (cached[5].samples == made[5].samples).all()


def test_the_cached_background_holds_no_taught_word(recordings, project):
    taught = background_words([], 1)[0]
    assert taught in background_for(recordings).words
    others = write_corpus(project / "others", words={taught: "aia", "ou": "ou"})
    assert taught not in background_for(others).words
