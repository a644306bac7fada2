"""The decomposition of one player's result into luck and loss.

The *expected result* is the reward accumulated so far plus the optimal value of the current state.
Under optimal play it is a martingale. Two things change it:

- A throw changes it by a martingale difference, which is the throw's *luck*.
- A move lowers it by its regret, the best action value minus the played one, which is its *loss*.

The changes telescope, so for a goal that is maximized

    result = initial value + luck - loss

For a goal that is minimized, luck and loss have the opposite signs.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from hotdice._common.goal import Goal
from hotdice.dice import spell
from hotdice.player.logs.records import Log, PlayerName
from hotdice.player.results.result import ResultMetadata
from hotdice.player.review.replay import ReplayStep
from hotdice.player.review.result import Decision, Review


@dataclass
class ReviewAccumulator:
    """One player's running sums. The floats are in the unit of `goal`."""

    goal: Goal
    initial_value: float = 0.0
    expected_result: float = 0.0
    accumulated_reward: float = 0.0  # the points scored, or the turns taken
    luck: float = 0.0
    opponent_effect: float | None = None  # None unless the goal has opponents
    turn_count: int = 0
    score: int = 0
    penalties: int = 0
    prior_score: int = 0  # the points from before the log that `score` does not include
    decisions: list[Decision] = field(default_factory=list)

    def add_initial_value(self, state_value: float) -> None:
        """Move to a state with `state_value`, and attribute the change to `initial_value`.

        Under a goal that values each turn separately, every new turn adds its value in this way.
        """
        self.initial_value += self._update_expected_result(state_value)

    def add_luck(self, state_value: float) -> None:
        """Move to a state with `state_value`, and attribute the change to `luck`."""
        self.luck += self._update_expected_result(state_value)

    def update_win_probability(self, probability: float) -> None:
        """Record the win probability between turns.

        The first call sets `initial_value`. Later changes are attributed to `opponent_effect`.
        """
        if self.opponent_effect is None:
            self.add_initial_value(probability)
            self.opponent_effect = 0.0
        else:
            self.opponent_effect += self._update_expected_result(probability)

    def evaluate_step[Move](
        self,
        step: ReplayStep[Move],
        get_q_value: Callable[[Move], float],
        format_move: Callable[[Move], str],
    ) -> None:
        """Add the luck of the throw in `step`, and a `Decision` with the loss of its move.

        If several moves are consistent with the log, the best of them counts as played. Ties are
        broken in favor of the first move.
        """
        goal, legal_moves, played_moves = self.goal, step.legal_moves, step.played_moves
        select_best = min if goal.lower_is_better else max
        q_values = {move: get_q_value(move) for move in (*legal_moves, *played_moves)}

        best_value = select_best(q_values[move] for move in legal_moves or played_moves)
        martingale_difference = self._update_expected_result(best_value)
        luck = -martingale_difference if goal.lower_is_better else martingale_difference
        self.luck += luck
        if not legal_moves or not played_moves:
            return

        played_value = select_best(q_values[move] for move in played_moves)
        played_move = next(move for move in played_moves if goal.tied(q_values[move], played_value))
        played_text = step.played_text or format_move(played_move)
        if goal.tied(q_values[played_move], best_value):
            best_text, loss = played_text, 0.0
        else:
            best_move = next(move for move in legal_moves if goal.tied(q_values[move], best_value))
            best_text = format_move(best_move)
            loss = abs(self._update_expected_result(q_values[played_move]))
        self.decisions.append(
            Decision(
                turn=self.turn_count,
                line=step.line_number,
                dice=spell(step.dice),
                played=played_text,
                best=best_text,
                loss=loss,
                luck=luck,
            )
        )

    def _update_expected_result(self, state_value: float) -> float:
        """Move to a state with `state_value`, and return the change in `expected_result`."""
        previous_result = self.expected_result
        self.expected_result = self.accumulated_reward + state_value
        return self.expected_result - previous_result


type Accumulators = dict[PlayerName, ReviewAccumulator]  # in playing order


def build_review(
    metadata: ResultMetadata,
    log: Log,
    accumulators: Accumulators,
    kind: str = "floating-point",
    leader: PlayerName = None,
) -> Review:
    """Return the first player's review. If the log names its players, `players` has all reviews.

    Players are ranked by total. `leader` wins a tie, and other tied players share a rank.
    """
    metadata = metadata | {"notes": tuple(dict.fromkeys(log.notes))}
    reviews = [
        _build_player_review(accumulator, metadata, kind, log.title, player)
        for player, accumulator in accumulators.items()
    ]
    if None in accumulators:
        return reviews[0]
    rank_keys = [(review.total, review.name == leader) for review in reviews]
    ranked_reviews = tuple(
        replace(review, place=1 + sum(other_key > key for other_key in rank_keys))
        for review, key in zip(reviews, rank_keys)
    )
    return replace(ranked_reviews[0], players=ranked_reviews)


def _build_player_review(
    accumulator: ReviewAccumulator,
    metadata: ResultMetadata,
    kind: str,
    title: str,
    player: PlayerName,
) -> Review:
    result, reward = accumulator.expected_result, accumulator.accumulated_reward
    return Review(
        **metadata,
        kind=kind,
        title=title,
        turns=accumulator.turn_count,
        score=accumulator.score,
        penalties=accumulator.penalties,
        remainder=0.0 if accumulator.goal.tied(result, reward) else result - reward,
        opening=accumulator.initial_value,
        luck=accumulator.luck,
        loss=sum((decision.loss for decision in accumulator.decisions), 0.0),
        decisions=tuple(accumulator.decisions),
        result=result,
        opponent_effect=accumulator.opponent_effect,
        name=player,
        total=accumulator.prior_score + accumulator.score - accumulator.penalties,
    )
