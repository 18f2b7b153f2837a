"""Every tab of the Evaluate page and every list of cases, on awkward data sets, without a browser."""

from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from iouviz.detections import Dataset
from iouviz.evaluation.simulated import simulate
from iouviz.intake import Intake
from iouviz.ui.evaluate.state import Settings
from iouviz.ui.workspace import Workspace
from iouviz.work import Desk, Work
from tests.evaluation.sets import side, squares

TABS = ["Overview", "Classes", "Thresholds", "Errors", "Slices", "Two models", "Protocols"]
_FRACTIONS = side([[0.1, 0.1, 0.5, 0.5], [0.6, 0.6, 0.9, 0.9]], score=[-2.0, -1.0], normalised=True)
_FRACTIONS = replace(_FRACTIONS, images=(_FRACTIONS.images[0]._replace(size=None),))
SETS = {
    "only truth": Dataset(side(squares(0)), side([])),
    "no hits": Dataset(side(squares(0)), side(squares(5))),
    "fractions with no size, and negative scores": Dataset(_FRACTIONS, _FRACTIONS),
    "1,200 classes": simulate(images=30, classes=1200, truths=1500, predictions=2500).a,
}


def script():
    from iouviz.ui.evaluate.page import evaluate
    from iouviz.ui.workspace import workspace

    evaluate(workspace())


def opened(work, **settings):
    app = AppTest.from_function(script, default_timeout=60)
    app.session_state["workspace"] = Workspace(Intake(Desk(work)), protocol="voc12")
    app.session_state["evaluate"] = Settings(**settings)
    assert not app.run().exception
    return app


def words(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("dataset", SETS.values(), ids=SETS)
def test_every_tab_leads_to_cases(dataset):
    work = Work(dataset, rival=dataset.truth)
    for tab in TABS:
        app = opened(work, tab=tab)
        menus = [menu.key for menu in app.selectbox if menu.key.startswith("menu_")]
        assert menus, tab
        for key in menus:
            first = app.selectbox(key).options[0]
            assert not app.selectbox(key).set_value(0).run().exception
            assert first.endswith(app.session_state["evaluate"].listing.title)


@pytest.mark.parametrize(
    ("truth", "message"),
    [(side([]), "There is no truth"), (side(squares(0), difficult=[True]), "Every truth is ignored")],
)
def test_with_nothing_to_find_it_says_why(truth, message):
    app = opened(Work(Dataset(truth, side(squares(0)))))
    assert message in words(app)
    assert not app.tabs


def test_the_limit_can_be_raised_from_its_finding():
    boxes = [[6 * place, 0, 6 * place + 5, 10] for place in range(101)]
    guesses = side(boxes, score=[1 - place / 200 for place in range(101)])
    app = opened(Work(Dataset(side(boxes), guesses)))
    app.selectbox("protocol").set_value("coco").run()
    assert "AP goes from 0.990 to 1.000" in words(app)
    app.button("apply_a0").click().run()
    assert 'figure-AP">1.000' in words(app)
    assert "at most 101 predictions" in words(app)
