"""Two cards as Python functions, transcribed only from what `hotdice yahtzee card` prints.

They are test oracles: they share no code with the library, and read no card file. If the search
finds other cards, transcribe the new printed text.
"""

from collections import Counter

UPPER = ["aces", "twos", "threes", "fours", "fives", "sixes"]
THREE_OF_A_KIND, FOUR_OF_A_KIND, FULL_HOUSE = "three-of-a-kind", "four-of-a-kind", "full-house"
SMALL_STRAIGHT, LARGE_STRAIGHT = "small-straight", "large-straight"
BOXES = [
    *UPPER,
    THREE_OF_A_KIND,
    FOUR_OF_A_KIND,
    FULL_HOUSE,
    SMALL_STRAIGHT,
    LARGE_STRAIGHT,
    "yahtzee",
    "chance",
]


def group_by_face(dice):
    """Return the dice of each face, by descending count and then by descending face."""
    groups = [face * count for face, count in Counter(dice).items()]
    return sorted(groups, key=lambda group: (len(group), group), reverse=True)


def find_longest_run(dice):
    runs = ["123456"[start:stop] for start in range(6) for stop in range(start + 1, 7)]
    return max((run for run in runs if {*run} <= {*dice}), key=lambda run: (len(run), run))


def build_strategy(choose_keep, compute_priority):
    def choose_move(decision):
        kept = (
            choose_keep(decision.dice, decision.position.open, decision)
            if decision.rerolls
            else decision.dice
        )
        if len(kept) < 5:
            return next(move for move in decision.moves if move.keep == kept)
        entries = sorted(
            (move for move in decision.moves if move.box), key=lambda move: BOXES.index(move.box)
        )
        return max(entries, key=lambda move: compute_priority(move, decision.position))

    return choose_move


def choose_eight_rules_keep(dice, open_boxes, decision):
    top_group, run = group_by_face(dice)[0], find_longest_run(dice)
    open_groups = [group for group in group_by_face(dice) if UPPER[int(group[0]) - 1] in open_boxes]
    matching = "".join(die for die in dice if dice.count(die) > 1)
    middle = "".join(face for face in "2345" if face in dice)
    if SMALL_STRAIGHT in open_boxes and len(run) >= 4:
        return run
    if open_groups and len(open_groups[0]) >= 2 and len(top_group) <= 2:
        return open_groups[0]
    if LARGE_STRAIGHT in open_boxes and len(run) >= 4:
        return run
    if top_group[0] in "56" and THREE_OF_A_KIND in open_boxes and len(top_group) >= 2:
        return top_group
    if len(matching) >= 4 and FULL_HOUSE in open_boxes:
        return matching
    if FOUR_OF_A_KIND in open_boxes and len(top_group) >= 3:
        return top_group
    if LARGE_STRAIGHT in open_boxes and len(top_group) <= 2:
        return middle
    if SMALL_STRAIGHT in open_boxes and len(top_group) <= 3 and not open_boxes & {*UPPER}:
        return middle
    return open_groups[0] if open_groups else top_group


def compute_eight_rules_priority(move, position):
    par = [2, 4, 7, 9, 11, 15, 16, 9, 9, 20, 11, 4, 20][BOXES.index(move.box)]
    return (move.points - par) * (3 if move.box in UPPER and position.upper < 63 else 1)


FACE_TABLE = {  # (dice count, whether their upper box is open): the value of each face
    (3, True): [7, 12, 17, 16, 29, 30],
    (3, False): [-2, 0, 0, 0, 0, 0],
    (2, True): [5, 10, 11, 10, 10, 10],
    (2, False): [-5, -2, -1, -2, 0, 0],
    (1, True): [2, 5, 5, 5, 7, 6],
    (1, False): [0, 0, 0, 0, 0, 0],
}
LITERAL_KEEP_TABLE = {
    "2345": [-6, 16, 23, 0, 0, 5, 0],
    "1234 3456": [-6, 17, 12, -11, 0, 4, 0],
    "2456 2356 2346 1345 1245 1235": [-3, 0, 9, -2, 0, 2, 0],
    "345 234": [0, 8, 6, -3, 0, 0, 0],
    "245 235": [0, 5, 6, -3, 0, 0, 0],
    "34": [0, 6, 2, 0, 0, 0, 0],
    "45 23": [0, 2, 2, 0, 0, 0, 0],
}


def sum_cells(row, columns):
    return sum(value for value, is_true in zip(row, columns, strict=True) if is_true)


def choose_page_keep(dice, open_boxes, decision):
    groups = group_by_face(dice)
    if len(groups[0]) >= 4:
        return groups[0]
    if len(find_longest_run(dice)) == 5 and LARGE_STRAIGHT in open_boxes:
        return dice

    priorities = {}
    columns = [
        *(box in open_boxes for box in (THREE_OF_A_KIND, FOUR_OF_A_KIND, FULL_HOUSE, "yahtzee")),
        decision.position.yahtzee,
    ]
    for group in groups:
        face = int(group[0])
        is_open = UPPER[face - 1] in open_boxes
        total = FACE_TABLE[len(group), is_open][face - 1]
        if len(group) == 3:
            total += sum_cells([2, 4, 4, 3, 4], columns)
            total += sum_cells([10, 6, 0, 0, 0], columns) * (face >= 4)
        if len(group) == 2:
            total += sum_cells([2, 2, 2, 0, 1], columns) * (not is_open)
            total += sum_cells([2, 1, 0, 1, 0], columns) * (face >= 4)
        priorities["one face", group] = total

    straights = [
        SMALL_STRAIGHT in open_boxes,
        LARGE_STRAIGHT in open_boxes,
        {SMALL_STRAIGHT, LARGE_STRAIGHT} <= open_boxes,
    ]
    columns = [
        True,
        *straights,
        FULL_HOUSE in open_boxes,
        decision.rerolls == 1,
        len(open_boxes) <= 3,
    ]
    if len(groups) == 2:
        priorities["full house", dice] = sum_cells([-18, 0, 0, 0, 35, 15, 0], columns)
    if len(groups[1]) == 2:
        pairs = "".join(sorted(groups[0][:2] + groups[1]))
        priorities["two pairs", pairs] = sum_cells([-5, 0, 0, 0, 11, 3, 0], columns)
    for pattern, row in LITERAL_KEEP_TABLE.items():
        priorities |= {
            (pattern, digits): sum_cells(row, columns)
            for digits in pattern.split()
            if {*digits} <= {*dice}
        }
    priorities["high", dice.lstrip("1234")] = sum_cells([3, 0, 0, 0, 0, 1, -3], columns)
    best = max(priorities, key=priorities.get)
    return best[1] if priorities[best] > 0 else ""


def compute_page_priority(move, position):
    priority = move.points - [1, 4, 6, 10, 13, 16, 17, 9, 12, 18, 14, 7, 23][BOXES.index(move.box)]
    if move.box not in UPPER:
        return priority
    face = UPPER.index(move.box) + 1
    dice_count = move.points // face
    filled = [number for number, box in enumerate(UPPER, 1) if box not in position.open]
    lead = position.upper - 3 * sum(filled)
    lead_after = lead + move.points - 3 * face
    lead_columns = [lead >= 0, -12 <= lead_after <= -1, 0 <= lead_after <= 3, lead_after >= 4]
    columns = [dice_count == 0, dice_count == 1, dice_count == 3, dice_count >= 4]
    columns += [is_true and position.upper < 63 for is_true in lead_columns]
    if 6 - len(filled) >= 3:
        return priority + sum_cells([-2, -1, 7, 15, 0, -4, -2, 0], columns)
    return priority + sum_cells([-4, -3, 6, 10, -8, -4, 10, 10], columns)


STRATEGIES = {
    "eight-rules": build_strategy(choose_eight_rules_keep, compute_eight_rules_priority),
    "page": build_strategy(choose_page_keep, compute_page_priority),
}
