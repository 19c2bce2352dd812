"""The weighted mean probability of many words in a slot, without scoring them all.

A word is no likelier than its first pieces. So the model reads on, a piece in each round, only
where that could change the mean.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import cast

import numpy as np

from implicata.scorers.language.boundaries import Next
from implicata.scorers.language.candidates import Step, slot_frames, spelling, take_steps
from implicata.scorers.language.causal import CausalScorer
from implicata.scorers.language.scorer import LanguageScorer
from implicata.scorers.language.sentences import Sentence

TOLERANCE = 0.005
"""In nats: the most that the words which are left out for their first piece can matter."""
DOUBT = 0.0003
"""The same for the other words' pieces that are not read."""
# The tolerance is measured against the words with this many of the likeliest beginnings.
_LIKELIEST = 20
# Whether "hard" ends or goes on to "hardly" mostly depends little on the sentence, so an unlikely
# word's next piece is taken from this one. It counts as wrong by its chance to go on, and more.
_NEUTRAL, _LEAST_ERROR = ("This one is good, but not ", "."), 0.003


def weighted_means(
    scorer: LanguageScorer,
    slots: Sequence[tuple[str, str]],
    targets: Sequence[str],
    weights: Sequence[Mapping[str, float]],
    *,
    word_boundaries: bool,
    start_token: bool,
    exact: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """For each slot, ln P(its target), and ln(sum(w p) / sum(w)) over its weighted words.

    A slot follows a space. Words that the tokenizer cannot write count for nothing.
    """
    words = list(dict.fromkeys([*targets, *(word for own in weights for word in own)]))
    steps = spelling(scorer, words, word_boundaries and not scorer.sees_ahead, "not ")
    frames = slot_frames(scorer, [*slots, _NEUTRAL], start_token)
    # [word, n] is the step that is next when n are taken. One past the last means none.
    none = len(steps)
    path = np.full((len(words), max((len(s.known) for s in steps), default=0) + 2), none)
    for number, step in enumerate(steps):
        path[step.words, len(step.known)] = number
    written, every = path[:, 0] < none, np.arange(len(words))
    w = np.array([[own.get(word, 0.0) for word in words] for own in weights]) * written
    target = np.array([words.index(word) for word in targets])
    logprobs, taken = np.zeros(w.shape), np.zeros(w.shape, int)

    guesses = _Guesses(scorer, frames[-1], steps, len(words))
    # A sentence uses only the guesses that it has asked for, so that no other one moves its result.
    guessed = np.zeros((len(slots), none + 1), bool)
    beginnings = _beginnings(steps, len(words))
    first = np.zeros(w.shape)
    sums = np.zeros(len(slots))
    asked = [
        (row, steps[number])
        for row, word in enumerate(target)
        for number in {*path[w[row] > 0, 0], path[word, 0]} - {none}
    ]
    guessable = np.array([bool(step.known) and not (exact or scorer.sees_ahead) for step in steps])
    rows = list(range(len(slots)))
    while rows:
        take_steps(scorer, frames, asked, logprobs)
        for row, step in asked:
            taken[row, step.words] += 1
        asked, unsettled = [], rows
        while unsettled:
            pending, unsettled = unsettled, []
            for row in pending:
                following, masses = path[every, taken[row]], w[row] * np.exp(logprobs[row])
                first[row] = np.where(taken[row] == 1, masses, first[row])
                guess, error = guesses.of(taken[row], guessed[row, following])
                estimates = masses * guess
                kept = _kept(first[row], estimates, beginnings, 0 if exact else TOLERANCE)
                sums[row] = estimates[kept].sum()
                # The words of one step exclude each other.
                doubts = np.zeros(none + 1)
                np.maximum.at(doubts, following[kept], (masses * error)[kept])
                chosen = _largest(doubts[:none], 0 if exact else DOUBT * sums[row])
                if len(new := chosen[guessable[chosen] & ~guessed[row, chosen]]):
                    guessed[row, new] = True
                    unsettled.append(row)
                else:
                    asked += [(row, steps[n]) for n in {*chosen, following[target[row]]} - {none}]
            guesses.make(np.flatnonzero(guessed.any(0)))
        rows = list(dict.fromkeys(row for row, _ in asked))
    with np.errstate(invalid="ignore"):
        means = np.log(sums / w.sum(1))
    return np.where(written[target], logprobs[range(len(slots)), target], np.nan), means


class _Guesses:
    """The probability of each word's pieces in the neutral sentence, and how wrong it may be."""

    def __init__(
        self, scorer: LanguageScorer, frame: Sentence, steps: Sequence[Step], words: int
    ) -> None:
        self._scorer, self._frame, self._steps = scorer, frame, steps
        self._made: set[int] = set()
        shape = 2, words, max((len(own.known) for own in steps), default=0) + 2
        self._values, self._blind = np.ones(shape), np.ones(shape)
        # Without a guess: most words end where they may, and few first pieces lead to a given word.
        for step in steps:
            if len(step.known) == 1:
                self._blind[0, step.words, 1] = np.equal(step.pieces, Next.NO_LETTER)

    def of(self, taken: np.ndarray, guessed: np.ndarray) -> np.ndarray:
        """The probability of the piece that follows so many of each word, and its error."""
        at = slice(None), np.arange(len(taken)), taken
        return np.where(guessed, self._values[at], self._blind[at])

    def make(self, numbers: Iterable[int]) -> None:
        steps = {number: self._steps[number] for number in numbers if number not in self._made}
        self._made.update(steps)
        queries = [
            self._scorer.slot(
                Sentence(self._frame.before + step.known, (), ()), (Next.NO_LETTER, *step.pieces)
            )
            for step in steps.values()
        ]
        answers = self._scorer.answer(queries)
        for step, query in zip(steps.values(), queries, strict=True):
            ends, *pieces = np.exp(answers[query])
            texts = cast(CausalScorer, self._scorer).boundaries.texts
            # A hyphen or a space may well follow a whole word.
            bound = [piece < 0 or texts[piece][:1].isalnum() for piece in step.pieces]
            errors = np.where(bound, min(1 - ends + _LEAST_ERROR, 1), 1)
            self._values[:, step.words, len(step.known)] = pieces, errors


def _beginnings(steps: Sequence[Step], count: int) -> np.ndarray:
    """A number for each word, which those share whose first piece is one prediction."""
    keys = np.zeros((count, 2), int)
    for step in steps:
        if not step.known:
            keys[step.words] = [(step.left, piece) for piece in step.pieces]
    return np.unique(keys, axis=0, return_inverse=True)[1]


def _kept(
    first: np.ndarray, estimates: np.ndarray, beginnings: np.ndarray, tolerance: float
) -> np.ndarray:
    """Which words count, from their weighted probabilities: the first piece's, and as now known."""
    bounds = np.zeros(len(first))
    np.maximum.at(bounds, beginnings, first)
    likeliest = np.isin(beginnings, np.argsort(-bounds)[:_LIKELIEST])
    return likeliest | np.isin(beginnings, _largest(bounds, tolerance * estimates[likeliest].sum()))


def _largest(values: np.ndarray, spared: float) -> np.ndarray:
    """The positions of all but the smallest values, whose sum is at most `spared`."""
    order = np.argsort(values)
    return order[np.cumsum(values[order]) > spared]
