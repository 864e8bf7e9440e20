import pytest

from wordprint import WordprintError
from wordprint.base.space import Range
from wordprint.training.search import Search
from wordprint.training.tuning import SCORE, run_search

RANGES = Search("s", {"x": Range(-3.0, 3.0), "kind": ["a", "b"], "pinned": 7}, trials=20)


def bowl(settings):
    return {SCORE: -((settings["x"] - 1) ** 2)}


class Counted:
    def __init__(self, stop_after=None):
        self.calls, self.stop_after = 0, stop_after

    def __call__(self, settings):
        if self.calls == self.stop_after:
            raise KeyboardInterrupt
        self.calls += 1
        return bowl(settings)


def test_a_grid_visits_each_point_once():
    trials = run_search(
        Search("s", {"x": Range(2, 10, 4), "depth": [None, 2]}), bowl, inputs=0, seed=0
    )
    assert [(t.settings["x"], t.settings["depth"]) for t in trials] == [
        (x, d) for x in (2, 6, 10) for d in (None, 2)
    ]


def test_a_budget_samples_a_grid_without_repeats():
    trials = run_search(Search("s", {"x": Range(0, 9)}, trials=8), bowl, inputs=0, seed=0)
    assert len({trial.settings["x"] for trial in trials}) == 8


@pytest.mark.parametrize("trials", [None, 3])
def test_each_classifier_is_tried_with_its_own_settings(trials):
    space = {
        "family": "cepstra",
        "classifier": ["svm", "prototypes"],
        "C": [1, 5],
        "shrinkage": [0.2, 0.5],
    }
    found = run_search(Search("s", space, trials).check(), lambda _: {SCORE: 0}, inputs=0, seed=0)
    tried = {
        (t.settings["classifier"], t.settings.get("C"), t.settings.get("shrinkage")) for t in found
    }
    assert len(tried) == len(found) == (trials or 4)
    assert tried <= {
        ("svm", 1, None),
        ("svm", 5, None),
        ("prototypes", None, 0.2),
        ("prototypes", None, 0.5),
    }


def test_an_adaptive_search_finds_the_planted_best_and_keeps_pins():
    trials = run_search(RANGES, bowl, inputs=0, seed=0, adaptive=True)
    assert max(trials, key=lambda t: t.metrics[SCORE]).settings["x"] == pytest.approx(1, abs=0.2)
    assert {trial.settings["pinned"] for trial in trials} == {7}


def test_a_pool_for_nested_folds_does_not_depend_on_the_scores():
    pools = [
        run_search(RANGES, lambda s, k=sign: {SCORE: k * s["x"]}, inputs=sign, seed=0)
        for sign in (1, -1)
    ]
    assert [t.settings for t in pools[0]] == [t.settings for t in pools[1]]


@pytest.mark.parametrize("adaptive", [False, True])
@pytest.mark.parametrize(
    "search", [RANGES, Search("s", {"x": Range(0, 30)}, 20), Search("s", {"x": Range(1, 20)})]
)
def test_an_interrupted_search_ends_as_an_unbroken_one(search, adaptive, project):
    with pytest.raises(KeyboardInterrupt):
        run_search(search, Counted(stop_after=9), inputs="a", seed=0, adaptive=adaptive)
    with next(project.rglob("*.log")).open("a") as journal:
        journal.write('{"op_code": 5, "half a li')
    resumed = run_search(search, rest := Counted(), inputs="a", seed=0, adaptive=adaptive)
    assert rest.calls == 11
    assert resumed == run_search(search, bowl, inputs="b", seed=0, adaptive=adaptive)


def test_other_inputs_or_another_seed_start_afresh():
    run_search(RANGES, bowl, inputs="a", seed=0)
    for inputs, seed, calls in ("a", 0, 0), ("b", 0, 20), ("a", 1, 20):
        run_search(RANGES, counted := Counted(), inputs=inputs, seed=seed)
        assert counted.calls == calls


@pytest.mark.parametrize(
    ("space", "message"),
    [
        ({"family": "block"}, "did you mean 'blocks'"),
        ({"family": "blocks", "c": 5}, "has no 'c'; did you mean 'C'"),
        ({"family": "blocks", "n_rho": Range(0, 8)}, "n_rho: 0: .*greater than or equal to 1"),
        ({"family": "blocks", "kernel": ["rbf", "cubic"]}, "kernel: 'cubic'"),
        ({"family": "blocks", "C": Range(0.1, 9.0)}, "needs a number of `trials`"),
        ({"family": "blocks", "C": []}, "the list is empty"),
        ({"family": "encoder", "layer": 5}, "the tiny encoder has 4"),
        ({"family": "raw", "classifier": "svm"}, "use liblinear"),
    ],
)
def test_a_bad_space_is_named(space, message):
    with pytest.raises(WordprintError, match=message):
        Search("s", space).check()
