from hashlib import sha256

import pytest

from iouviz import InputError, iou
from iouviz.classroom.dice import parse_seed
from iouviz.classroom.game import Answer, Game, deal
from iouviz.geometry import Box

HALF = Box(0, 0, 4, 4), Box(0, 0, 2, 4)


def plainly(seed):
    return [(a[:4], b[:4], target) for a, b, target in deal(seed)]


def test_a_seed_deals_the_same_rounds_in_every_release():
    """People keep links. If this fails, mend the code and leave the numbers alone."""
    assert plainly(7) == [
        ((74, 142, 202, 313), (64, 115, 181, 292), None),
        ((185, 188, 427, 316), (226, 252, 476, 426), None),
        ((265, 236, 434, 402), (474, 238, 644, 377), 0.75),
        ((106, 112, 361, 247), (22, 26, 287, 153), None),
        ((61, 238, 243, 376), (283, 241, 445, 377), 0.3),
        ((100, 142, 220, 277), (103, 141, 224, 277), None),
        ((441, 132, 578, 337), (433, 123, 553, 329), None),
        ((94, 150, 292, 349), (332, 150, 519, 362), 0.5),
        ((152, 156, 410, 342), (192, 80, 449, 294), None),
        ((227, 159, 475, 323), (515, 159, 749, 323), 0.9),
    ]
    everything = repr([plainly(seed) for seed in (*range(100), 999_999_999)])
    assert sha256(everything.encode()).hexdigest()[:16] == "3a0424e5fedd6b59"


def test_every_game_covers_the_scale_and_every_target_is_within_reach():
    for seed in range(50):
        rounds = plainly(seed)
        estimates = sorted(iou(a, b) for a, b, target in rounds if not target)
        assert [int((value - 0.05 + 1e-9) / 0.15) for value in estimates] == [0, 1, 2, 3, 4, 5]
        assert sorted(target for *_, target in rounds if target) == [0.3, 0.5, 0.75, 0.9]
        for a, b, target in rounds:
            if target:
                slid = iou(a, [(b[0] - step, b[1], b[2] - step, b[3]) for step in range(400)])
                assert slid[0] == 0
                assert abs(slid - target).min() < 0.01


@pytest.mark.parametrize(("guess", "points"), [(0.5, 100), (0.51, 96), (0.4, 60), (0.75, 0), (1, 0), (0, 0)])
def test_points_fall_evenly_with_the_error(guess, points):
    assert Answer(*HALF, guess, dragged=False).points == points


def test_only_the_first_answer_counts_and_no_round_is_skipped():
    game = Game(7)
    game.advance()
    game.answer()
    assert (game.index, game.revealed) == (0, False)
    game.answer(0.0)
    game.answer(0.6)
    assert [answer.guess for answer in game.answers] == [0]


def test_b_moves_only_in_a_dragging_round_and_only_until_it_is_checked():
    game = Game(7)
    for _ in range(2):
        game.move(game.round.a)
        assert game.round.b != game.round.a
        game.answer(0.5)
        game.advance()
    a = game.round.a
    game.move(a)
    game.answer()
    game.move(Box(0, 0, 1, 1))
    assert game.round.b == a
    assert game.answers[-1] == (a, a, 0.75, True)
    game.advance()
    assert game.round == game.rounds[3]


def test_a_perfect_game_scores_a_thousand():
    game = Game(3)
    while not game.over:
        a, b, target = game.round
        if target:
            game.move(a._replace(x2=a.x1 + target * a.width))
        game.answer(iou(a[:4], b[:4]))
        game.advance()
    assert game.score == 1000


@pytest.mark.parametrize(
    ("guesses", "words"),
    [
        ((0.6, 0.7), "0.150 off. You tended to see more"),
        ((0.4, 0.5), "0.050 off. You tended to see less"),
        ((0.4, 0.6), "0.100 off. You leaned neither"),
    ],
)
def test_the_summary_gives_the_size_and_direction_of_errors(guesses, words):
    assert words in Game(1, [Answer(*HALF, guess, dragged=False) for guess in guesses]).summary()


def test_seeds_are_read_as_people_type_them():
    assert [parse_seed(text) for text in ("0", " 7 ", "007", "999999999")] == [0, 7, 7, 999_999_999]


@pytest.mark.parametrize("text", ["", "monday", "-1", "1.5", "1e3", "²", "1" * 10, "9" * 5000])
def test_a_bad_seed_is_refused_with_an_example(text):
    with pytest.raises(InputError, match="whole number of up to nine digits, such as 7"):
        parse_seed(text)
