"""The review of a Farkle log, for a solitaire goal, a two-player game or a multiplayer game."""

from dataclasses import replace
from functools import cache, partial

from hotdice._common import parsing
from hotdice._common.errors import InputError
from hotdice.farkle import goals
from hotdice.farkle.goals import Goal
from hotdice.farkle.moves import Position
from hotdice.farkle.opponents import MAX_PLAYERS, Outlook
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import NEGLIGIBLE, Turn
from hotdice.player.advice.farkle import UNUSED_APPROXIMATE_NOTE, format_move
from hotdice.player.advice.farkle_opponents import MULTIPLAYER_MEANING
from hotdice.player.logs.lines import ClassifiedLines
from hotdice.player.logs.parser import parse_log
from hotdice.player.logs.records import Log, PlayerName
from hotdice.player.results.result import ResultMetadata
from hotdice.player.review import farkle_setup, farkle_validator
from hotdice.player.review.accumulator import Accumulators, ReviewAccumulator, build_review
from hotdice.player.review.farkle_setup import Keywords, Setup
from hotdice.player.review.farkle_validator import FarkleTurn, FarkleValidator
from hotdice.player.review.replay import add_missing_dice_note, merge_turns, replay_log
from hotdice.player.review.result import Review
from hotdice.rulebook import Book

_APPROXIMATION_NOTE = (
    "This is approximate: each turn is judged against an estimate of the later game, made from the "
    "solved game for each pair of players."
)


def review_farkle_log(
    book: Book[Rules],
    lines: ClassifiedLines,
    goal_name: str | None,
    position_keywords: Keywords,
    approximate: bool,
) -> Review:
    """Parse, replay and evaluate a log. `goal_name` and `position_keywords` override its header."""
    log = parse_log(lines, farkle_validator.build_dialect(book.rules))
    farkle_validator.resolve_ambiguous_banks(book.rules, log)
    keywords = farkle_setup.merge_keywords(log, goal_name, position_keywords)
    if goal_name is None and log.header.goal:
        goal_name = log.header.goal.name
    goal = _infer_goal(book.rules, log, keywords) if goal_name is None else goals.find(goal_name)
    setup = farkle_setup.build_setup(book.rules, log, goal, keywords)
    turns = _replay_turns(log, setup)

    accumulators = {
        player: ReviewAccumulator(goal, prior_score=position.score)
        for player, position in setup.initial_positions.items()
    }
    kind, meaning = "floating-point", goal.meaning
    if not goal.has_opponent:
        _evaluate_solitaire(log, setup, turns, accumulators)
    elif len(accumulators) <= 2:
        _validate_turn_order(log, turns)
        _evaluate_two_player(log, setup, turns, accumulators)
    else:
        _validate_turn_order(log, turns)
        kind = _evaluate_multiplayer(log, setup, turns, accumulators, approximate)
        meaning = MULTIPLAYER_MEANING
    if kind == "approximate":
        log.notes.append(_APPROXIMATION_NOTE)
    elif approximate:
        log.notes.append(UNUSED_APPROXIMATE_NOTE)

    add_missing_dice_note(
        log, [throw for throw in log.throws if throw.terminator == "bank" and not throw.dice]
    )
    metadata = ResultMetadata(
        game="farkle",
        rules=book.name,
        goal=goal.name,
        meaning=meaning,
        position=setup.position_fields,
        notes=(),
    )
    leader = None
    if not goal.has_turn_limit:
        leader = farkle_validator.find_leader(setup.rules, setup.initial_positions, turns)
    return build_review(metadata, log, accumulators, kind, leader)


def _infer_goal(rules: Rules, log: Log, keywords: Keywords) -> Goal:
    """Return the goal of a log for which none is specified.

    A game that starts from a score or reaches the target has the goal "win" if its players take
    turns in order, and otherwise "race". Any other game has the goal that `keywords` imply.
    """
    goal = farkle_setup.infer_goal_from_keywords(rules, log, keywords)
    if goal.has_turn_limit or goal.has_opponent:
        return goal
    setup = farkle_setup.build_setup(rules, log, goal, keywords)
    turns = _replay_turns(log, setup)
    # A single player who continues after reaching the target was not racing to it.
    candidate_turns = turns[-1:] if len(log.players) == 1 else turns
    reaches_target = any(
        turn.start_position.score < setup.rules.target <= turn.latest_position.score
        for turn in candidate_turns
    )
    has_initial_score = any(position.score for position in setup.initial_positions.values())
    if not reaches_target and not has_initial_score:
        return goal
    is_competitive = 2 <= len(log.players) <= MAX_PLAYERS and not _find_misordered_turn(log, turns)
    return goals.GOALS["win" if is_competitive else "race"]


def _replay_turns(log: Log, setup: Setup) -> list[FarkleTurn]:
    """Validate the log, and return the turns of all players in playing order."""
    validators = {
        player: FarkleValidator(setup.rules, player, position, log.notes)
        for player, position in setup.initial_positions.items()
    }
    ends_at_target = setup.goal.is_race or (len(validators) > 1 and not setup.goal.has_turn_limit)
    try:
        replay_log(log, validators)
    finally:  # a turn after the end of the game takes precedence over any later error
        turns = merge_turns(log, validators)
        if ends_at_target:
            farkle_validator.validate_game_end(
                setup.rules, log.name, setup.initial_positions, turns
            )
    return turns


def _find_misordered_turn(log: Log, turns: list[FarkleTurn]) -> FarkleTurn | None:
    """Return the first turn that is out of round-robin order or follows an unfinished turn."""
    players = log.players
    for turn_index, turn in enumerate(turns):
        follows_unfinished = turn_index > 0 and turns[turn_index - 1].end_position is None
        if follows_unfinished or turn.player != players[turn_index % len(players)]:
            return turn
    return None


def _validate_turn_order(log: Log, turns: list[FarkleTurn]) -> None:
    if turn := _find_misordered_turn(log, turns):
        with parsing.locate_errors(log.name, turn.line_number):
            raise InputError("the goal win needs the players' whole turns, in playing order")


def _evaluate_turn(accumulator: ReviewAccumulator, turn: FarkleTurn, solution: Turn) -> None:
    """Evaluate each step of `turn` with the action values of `solution`, and add its points."""
    accumulator.turn_count += 1
    for step in turn.steps:
        accumulator.evaluate_step(step, solution.worth, format_move)
    if turn.end_position is not None:
        accumulator.score += max(turn.points, 0)
        accumulator.penalties += max(-turn.points, 0)


def _compute_reward(goal: Goal, turn: FarkleTurn) -> int:
    """Return the reward of `turn` in the unit of `goal`. A probability has no running reward."""
    if turn.end_position is None:
        return 0
    if goal.unit == "turns":
        return 1
    if goal.is_one_turn:  # this goal ignores penalties
        return max(turn.points, 0)
    return turn.points if goal.unit == "points" else 0


def _evaluate_solitaire(
    log: Log, setup: Setup, turns: list[FarkleTurn], accumulators: Accumulators
) -> None:
    """Evaluate each player independently, for a goal that has no opponent."""
    goal = setup.goal
    solve_cached = cache(partial(goals.solve, setup.rules, goal.name))

    def solve_turn(position: Position) -> Turn:
        """Solve the canonical state, which has only the fields of `position` that `goal` reads."""
        fields = {key: getattr(position, key) for key in ("on_board", *goal.reads)}
        return solve_cached(Position(**fields))

    if goal.is_race or goal.has_turn_limit:  # these goals have a value even with no turn played
        for player, position in setup.initial_positions.items():
            accumulators[player].add_initial_value(solve_turn(position).value)
    for turn in turns:
        accumulator, solution = accumulators[turn.player], solve_turn(turn.start_position)
        accumulator.add_initial_value(solution.value)
        _evaluate_turn(accumulator, turn, solution)
        accumulator.accumulated_reward += _compute_reward(goal, turn)
        if goal.unit == "chance" and solution.value < NEGLIGIBLE:
            log.notes.append("Where the target is out of reach, no move is a mistake.")


def _evaluate_two_player(
    log: Log, setup: Setup, turns: list[FarkleTurn], accumulators: Accumulators
) -> None:
    """Evaluate the win probability of two players, or of one against a fixed opponent score."""
    positions = dict(setup.initial_positions)
    first_player = log.players[0]
    if len(positions) == 1:
        if "opponent" not in setup.position_fields:
            raise InputError(
                "the goal win needs the opponent's turns, or their score as --opponent"
            )
        opponent_score = positions[first_player].opponent
        log.notes.append(f"The opponent has no turns, and stays at {opponent_score:,}.")

    def solve_turn(mover: PlayerName) -> Turn:
        position = positions[mover]
        for player, opponent_position in positions.items():
            if player != mover:
                position = replace(
                    position,
                    opponent=opponent_position.score,
                    opponent_farkles=opponent_position.farkles,
                    opponent_on_board=opponent_position.on_board,
                )
        return goals.solve(setup.rules, "win", position)

    def update_win_probabilities(mover: PlayerName, probability: float) -> None:
        for player, accumulator in accumulators.items():
            accumulator.update_win_probability(probability if player == mover else 1 - probability)

    if not turns:
        update_win_probabilities(first_player, solve_turn(first_player).value)
    for turn in turns:
        accumulator, solution = accumulators[turn.player], solve_turn(turn.player)
        update_win_probabilities(turn.player, solution.value)
        _evaluate_turn(accumulator, turn, solution)
        update_win_probabilities(turn.player, accumulator.expected_result)
        positions[turn.player] = turn.latest_position


def _evaluate_multiplayer(
    log: Log, setup: Setup, turns: list[FarkleTurn], accumulators: Accumulators, approximate: bool
) -> str:
    """Evaluate the win probability of three or more players, and return the `kind` of the values.

    That is the kind of the initial position, because a game never leaves its last round.
    """
    players, positions = log.players, dict(setup.initial_positions)
    if len(players) > MAX_PLAYERS:
        raise InputError(
            f"the goal win reviews up to {MAX_PLAYERS} players, and this log has {len(players)}; "
            "use --goal race"
        )

    def list_players_from(turn_index: int) -> list[PlayerName]:
        """Return the players in playing order, starting with the mover of turn `turn_index`."""
        mover_index = turn_index % len(players)
        return players[mover_index:] + players[:mover_index]

    def build_outlook(turn_index: int) -> Outlook:
        rotated_positions = [positions[player] for player in list_players_from(turn_index)]
        scores = [position.score for position in rotated_positions]
        mover = rotated_positions[0]
        return Outlook(setup.rules, scores, mover.farkles, mover.on_board, approximate)

    initial_outlook = build_outlook(0)
    for player, probability in zip(players, initial_outlook.chances()):
        accumulators[player].update_win_probability(probability)
    for turn_index, turn in enumerate(turns):
        accumulator, solution = accumulators[turn.player], build_outlook(turn_index).turn
        accumulator.update_win_probability(solution.value)
        _evaluate_turn(accumulator, turn, solution)
        positions[turn.player] = turn.latest_position

    if turns and turns[-1].end_position is None:
        # The log stops within a turn. The mover's probability is already up to date, and the other
        # players' probabilities are those after the mover's last decision to roll.
        last_index = len(turns) - 1
        roll_moves = [
            step.played_moves[0]
            for step in turns[-1].steps
            if step.played_moves and not step.played_text
        ]
        probabilities = build_outlook(last_index).chances(roll_moves[-1] if roll_moves else None)
        final_updates = list(zip(list_players_from(last_index), probabilities))[1:]
    else:
        probabilities = build_outlook(len(turns)).chances()
        final_updates = list(zip(list_players_from(len(turns)), probabilities))
    for player, probability in final_updates:
        accumulators[player].update_win_probability(probability)
    return initial_outlook.kind
