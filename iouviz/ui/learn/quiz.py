"""Guess the IoU, at /Learn?quiz=<seed>: rounds on the live canvas, then a plot of guess against truth."""

from functools import lru_cache, partial
from typing import Any

import streamlit as st

from iouviz.classroom.dice import LARGEST_SEED, parse_seed
from iouviz.classroom.game import FULL_MARKS, WORTHLESS_ERROR, Answer, Game
from iouviz.diagram import pair_marks
from iouviz.errors import InputError
from iouviz.geometry import Box, Number, Overlap, enclose
from iouviz.marks import Drawing
from iouviz.markup import to_html
from iouviz.rounding import fixed
from iouviz.ui import shell
from iouviz.ui.canvas import Viewpoint, canvas, panels
from iouviz.ui.canvas.live import Live, trace
from iouviz.variants import VARIANTS

_SCALE = 'min="0" max="1" value="0.5"'
_GUESS = (
    f'<div class="guess"><input type="range" {_SCALE} step="0.01" aria-label="Your guess">'
    f'<input type="number" name="guess" {_SCALE} step="0.001" required aria-label="Your guess, typed"></div>'
)


def quiz() -> None:
    """The game whose seed is in the address."""
    try:
        seed = parse_seed(st.query_params.get("quiz", ""))
    except InputError as error:
        shell.problem(f"This quiz link couldn't be opened. {error}")
        with st.container(horizontal=True):
            st.button("Play game 1", type="primary", on_click=_open, args=(1,))
            _way_back()
        return
    game = _games().setdefault(seed, Game(seed))
    unfinished = [other.seed for other in _games().values() if other.answers and not other.over]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Guess the IoU** · game {seed}")
        _way_back()
        # The list of lessons links to one game, which may not be the one that the player left.
        if unfinished and not game.answers:
            st.button(f"Resume game {unfinished[-1]}", type="primary", on_click=_open, args=(unfinished[-1],))
    if game.over:
        _results(game)
    else:
        _round(game)


def _games() -> dict[int, Game]:
    """This visitor's games by seed, which outlast a visit to another page."""
    games: dict[int, Game] = st.session_state.setdefault("quiz_games", {})
    return games


def _open(seed: int) -> None:
    st.query_params["quiz"] = str(seed)


def _restart(seed: int) -> None:
    _games()[seed] = Game(seed)


def _way_back() -> None:
    st.button("Back to the lessons", on_click=st.query_params.clear)


def _round(game: Game) -> None:
    a, b, target = game.round
    panel = _standing(game) + (_outcome(game) if game.revealed else _question(target))
    canvas(
        "quiz",
        _live(panel),
        {"a": a, "b": b},
        Viewpoint(enclose(a, game.rounds[game.index].b), share=0.7, subject=f"{game.seed} {game.index}"),
        partial(_play, game),
        locked=["a"] if target and not game.revealed else ["a", "b"],
        least=1,
        knobs={"truth": game.answers[-1].truth if game.revealed else 0},
        turn=_turn(game),
    )


def _turn(game: Game) -> str:
    return f"{game.seed} {game.index} {game.revealed}"


def _play(game: Game, changes: dict[str, Any]) -> None:
    """The browser repeats a change until it is confirmed, so only those made on this turn count."""
    fresh = {name: change for name, change in changes.items() if change["turn"] == _turn(game)}
    if "drag" in fresh:
        game.move(Box(*fresh["drag"]["box"]))
    if "submit" in fresh and game.revealed:
        game.advance()
    elif "submit" in fresh:
        game.answer(fresh["submit"].get("guess"))


@lru_cache(maxsize=64)
def _live(panel: str) -> Live:
    def draw(a: Box, b: Box, pixel: Number, truth: Number) -> Drawing:
        overlap = Overlap(a, b)
        # The IoU on show is the one that was scored, already rounded.
        return Drawing(pair_marks(a, b, overlap, pixel), overlap, {"iou": truth})

    return trace(draw, panel, knobs=["truth"])


def _standing(game: Game) -> str:
    return (
        f'<p class="standing"><span data-testid="round">Round {game.index + 1} of {len(game.rounds)}</span>'
        f'<span>Score <strong data-testid="score">{game.score}</strong></span></p>'
    )


def _question(target: float | None) -> str:
    if target:
        heading = f"Drag [b B] until the IoU is [overlap {target}]"
        controls = panels.paragraph("Move or resize it. The value stays hidden until you check.")
    else:
        heading, controls = "What is the IoU of [a A] and [b B]?", _GUESS
    rule = f"Spot on earns {FULL_MARKS} points, falling to none at {WORTHLESS_ERROR} off."
    form = f"<form><h2>{to_html(heading)}</h2>{controls}<button>Check</button></form>"
    return form + panels.paragraph(rule, quiet=True)


def _outcome(game: Game) -> str:
    answer = game.answers[-1]
    cells = (
        '<div class="ink-overlap"><dt>IoU</dt><dd data-testid="metric-iou" data-value="iou"></dd></div>'
        f"<div><dt>{'Target' if answer.dragged else 'Your guess'}</dt><dd>{fixed(answer.guess)}</dd></div>"
        f'<div><dt>Points</dt><dd data-testid="points">{answer.points}</dd></div>'
    )
    formula = panels.formula(VARIANTS["iou"])
    onward = "See your results" if len(game.answers) == len(game.rounds) else "Next round"
    return (
        f'<div id="outcome"><dl class="metrics">{cells}</dl>{panels.paragraph(_remark(answer))}{formula}</div>'
        f'<form><button aria-describedby="outcome">{onward}</button></form>'
    )


def _remark(answer: Answer) -> str:
    if not answer.error:
        return "Spot on."
    if answer.dragged:
        return f"You stopped {fixed(abs(answer.error))} {'below' if answer.error > 0 else 'above'} the target."
    return f"Your guess was {fixed(abs(answer.error))} too {'high' if answer.error > 0 else 'low'}."


def _results(game: Game) -> None:
    words, plot = st.columns((2, 3), gap="medium")
    with words:
        st.header(f"You scored {game.score} of {FULL_MARKS * len(game.rounds)}", anchor=False)
        st.markdown(game.summary())
        st.markdown(
            "Each mark is a round, with its number. Above the dashed line, you saw more overlap than there was."
        )
        with st.container(horizontal=True):
            # The next seed, not a random one, so that a class stays on the same rounds.
            st.button("Play the next game", type="primary", on_click=_open, args=(game.seed % LARGEST_SEED + 1,))
            st.button("Play this one again", on_click=_restart, args=(game.seed,))
    plot.vega_lite_chart(spec=_plot(game.answers), width=510, height=480)


def _plot(answers: list[Answer]) -> dict[str, Any]:
    def axis(field: str, title: str) -> dict[str, Any]:
        ticks = {"values": [0, 0.25, 0.5, 0.75, 1], "format": ".2f", "grid": True, "labelFontSize": 16}
        style = {**ticks, "titleFontSize": 18, "title": title}
        return {"field": field, "type": "quantitative", "scale": {"domain": [0, 1]}, "axis": style}

    rows = [
        {
            "Round": number,
            "Truth": answer.truth,
            "Guess": answer.guess,
            "Kind": ("Estimated", "Dragged")[answer.dragged],
        }
        for number, answer in enumerate(answers, 1)
    ]
    legend = {"orient": "top", "title": None, "labelFontSize": 16}
    return {
        "encoding": {"x": axis("Truth", "True IoU"), "y": axis("Guess", "Your guess, or the target")},
        "layer": [
            {
                "data": {"values": [{"Truth": end, "Guess": end} for end in (0, 1)]},
                "mark": {"type": "line", "strokeDash": [6, 6], "color": "var(--ink-penalty)", "strokeWidth": 1.5},
            },
            {
                "data": {"values": rows},
                "mark": {"type": "point", "filled": True, "size": 170, "opacity": 1, "color": "var(--ink-overlap)"},
                "encoding": {"shape": {"field": "Kind", "type": "nominal", "legend": legend}},
            },
            {
                "data": {"values": rows},
                "mark": {"type": "text", "dx": 11, "align": "left", "fontSize": 16, "color": "var(--ink-union)"},
                "encoding": {"text": {"field": "Round"}},
            },
        ],
    }
