"""Opening a table fills the cards by the search, until the user takes them over."""

import numpy as np

from tests.gui.user import cells

KELVIN = np.linspace(200, 420, 23)
NOISE = np.random.default_rng(1).standard_normal(40)
PRESSURE = np.exp(22 - 5000 / KELVIN) * (1 + 0.02 * NOISE[:23])


def csv(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)])


def test_three_unlike_cards_say_why_and_agree_with_the_ranking(user, table):
    user.open(table(csv(T=KELVIN, P=PRESSURE)))
    assert (user.best, user.orders[0], user.cards[0].option_words.text()) == (0, 1, "1/T · log P")
    names = {(card.basis.currentText(), card.option_words.text()) for card in user.cards}
    assert len(names) == 3 and all(card.details.text() for card in user.cards)
    assert any("best plain polynomial" in card.details.text() for card in user.cards)
    name, _, expected_error, *_ = cells(user.drawer("Best").view)[0]
    assert (name, expected_error) == ("Polynomial 1, 1/T, log P ★", user.scores[0])
    assert not user.window.isWindowModified()


def test_opening_is_one_step_to_undo(user, table):
    before = user.scores
    user.open(table(csv(T=KELVIN, P=PRESSURE)))
    found = user.scores
    user.press("Ctrl+Z")
    assert user.scores == before
    user.press("Ctrl+Y")
    assert user.scores == found


def test_noise_is_said_to_be_noise(user, table):
    user.open(table(csv(x=np.arange(40) * 0.3, y=NOISE)))
    assert user.cards[user.best].warnings.text() == "Nothing fits better than the mean."


def test_other_samples_are_searched_again_but_an_edited_card_is_kept(user, table):
    x = np.arange(40.0)
    y = 2 * x + NOISE + 60 * (x == 20)
    user.open(table(csv(x=x, y=y)))
    assert user.cards[0].option_words.text() == "robust, 1 outlier"
    user.choose(user.cards[1].basis, "Fourier")
    assert "plain polynomial" not in user.cards[1].details.text()
    user.click_at(user.view(0, 1), 20, y[20])
    assert (user.orders[0], user.cards[0].option_words.text()) == (1, "")
    assert user.cards[1].basis.currentText() == "Fourier"


def test_a_saved_study_holds_the_models_that_were_found(user, table, save_to):
    user.open(table(csv(T=KELVIN, P=PRESSURE)))
    path = save_to("found.json")
    user.press("Ctrl+S")
    assert "poly:1,input=reciprocal,output=log" in path.read_text("utf-8")
