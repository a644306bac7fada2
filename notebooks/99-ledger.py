# %% [markdown]
# # The ledger: which published numbers are right?
#
# **Question.** Three articles give odds and strategies for the two games:
# [Cap Khoury's count of Farkle throws](#source-khoury2009),
# [an unsigned blog post on Facebook Farkle](#source-unsigned), and
# [Tom Verhoeff's page on optimal Yahtzee](#source-verhoeff). When we compute their numbers again,
# which of them hold?
#
# **Answer.** Most do. The articles state {{ledger.articles.results}} distinct results. Of these,
# {{ledger.articles.results.agrees}} agree with our computation, and
# {{ledger.articles.results.assumption}} more agree under an assumption that we name.
# Another {{ledger.articles.results.erratum}} are wrong, and for
# {{ledger.articles.results.unexplained}} we get a different value and cannot say why. The wrong
# values come from
# [{{ledger.articles.mistakes}} mistakes](#mistake-list), since one mistake can spoil several
# numbers. We also check {{ledger.others.results}} results from other sources.

# %% tags=["hide-input"]
from compendium import claims, ledger, references
from compendium.notebook import Notebook, say, show
from compendium.results import anchor, mark

nb = Notebook("99-ledger")
all_lines = ledger.lines()
article_lines = [line for line in all_lines if line.from_article]
other_lines = [line for line in all_lines if not line.from_article]

# The summary tables have a row for each article, one for all three, and one for other sources.
lines_by_group = {
    file: [line for line in all_lines if line.claim.file == file] for file in ledger.ARTICLES
}
group_labels = {file: lines[0].claim.source for file, lines in lines_by_group.items()}
group_labels |= {"articles": "The three articles", "others": "Other sources"}
lines_by_group |= {"articles": article_lines, "others": other_lines}
counts_by_group = {group: ledger.counts(lines) for group, lines in lines_by_group.items()}
COUNT_DESCRIPTIONS = {
    "results": "the distinct results that we checked",
    "results.agrees": "the distinct results that agree with ours as printed",
    "mistakes": "the mistakes that we found",
}
for group, counts in counts_by_group.items():
    for key, count in counts.items():
        description = COUNT_DESCRIPTIONS.get(key)
        nb.value(
            f"ledger.{group}.{key}",
            count,
            what=f"{group_labels[group]}: {description}" if description else "",
        )


def record_summary_table(name, keys_by_heading, *, title, caption):
    """Record the table `name`, with a row for each group and a column for each count's key."""
    rows = [
        [group_labels[group], *(counts[key] for key in keys_by_heading.values())]
        for group, counts in counts_by_group.items()
    ]
    nb.table(name, ["Source", *keys_by_heading], rows, title=title, caption=caption)


record_summary_table(
    "ledger-summary",
    {
        "Distinct results": "results",
        "Agree": "results.agrees",
        "Under an assumption": "results.assumption",
        "Unexplained": "results.unexplained",
        "Wrong": "results.erratum",
        "Distinct mistakes": "mistakes",
    },
    title="Published Farkle and Yahtzee results, by source and verdict",
    caption="A result that a source prints twice counts once. One mistake can make several "
    "results wrong.",
)

# %% [markdown]
# ## How we judge and count
#
# A **claim** is one thing that a source prints: a number, a cell of a table, or a statement such as
# "two dice score more often than one". Each claim gets one **verdict**.
#
# - **Agrees.** Our value rounds to the printed one. For words such as "about 200", it meets an
#   interval or a test that the claim's row states.
# - **Agrees under an assumption.** It agrees only if we assume something that the source does not
#   say, such as which of two equally good moves is chosen.
# - **Unexplained.** Our value differs, and we do not know why.
# - **Erratum.** The printed value is wrong. We give the right one, and the likely cause.
# - **True by definition.** No computation could contradict it. An example is that the mean of a sum
#   is the sum of the means.
#
# Counting every claim would overstate the agreement, so three kinds are listed but left out of the
# **distinct results**:
#
# - A **repeat** restates another result. Verhoeff prints each box's mean in one table, and again in
#   a ranked table.
# - A **dot** is a cell of Verhoeff's matrix in which he prints "." for a correlation near zero. We
#   check that the correlation is small, which is an easier test than matching its digits.
# - A claim that is **true by definition** cannot fail, so it never counts as agreement.

# %% tags=["hide-input"]
record_summary_table(
    "ledger-cells",
    {
        "All claims": "claims",
        "Distinct results": "results",
        "Repeats": "repeats",
        "Dots": "dots",
        "True by definition": "definitions",
        "Wrong, of all claims": "erratum",
    },
    title="Published Farkle and Yahtzee claims, cell by cell",
    caption="Each cell of a published table is one claim. Every claim is a distinct result, a "
    "repeat, a dot that stands for a small correlation, or true by definition.",
)

# %% [markdown]
# Each verdict is written beside the published value, and a notebook computes it again. The build
# fails if the two verdicts differ, or if no notebook checks a claim. In the lists below, a claim's
# name links to that computation. After our value comes its kind: *exact* is a whole number or a
# fraction, and *floating-point* is solved in the computer's arithmetic, without sampling.
#
# ## The mistakes
#
# Each mistake is followed by the printed values that it spoils. Its cause is our inference from the
# numbers; we have not asked the authors.


# %% tags=["hide-input"]
def format_claim_link(line):
    """Return the claim's title, as a link to its check if another notebook has one."""
    if line.notebook == ledger.NOTEBOOK:
        return line.claim.title
    return f"[{line.claim.title}]({line.notebook}.ipynb#{anchor('claim', line.claim.key)})"


def format_source_link(claim):
    return f"[{claim.source}](#{anchor('source', claim.cite)})"


def build_claim_row(line, common_prefix):
    """Return the table row for `line`, without `common_prefix` at the start of its remark."""
    claim = line.claim
    notes = [line.remark.removeprefix(common_prefix).strip()] if line.computed else []
    if claim.repeats == claim.key:
        notes.append("Repeats another cell of its table.")
    elif claim.repeats:
        notes.append(f'Repeats "{claims.entry(claim.repeats).claims[0].what}".')
    provenance = "; ".join(filter(None, [claim.where, claim.seen]))
    notes.append(f"{format_source_link(claim)}: {provenance}.")
    if line.notebook != ledger.NOTEBOOK:
        notes.append(f"Notebook {line.notebook[:2]}.")
    heading = f"{mark('row', claim.name)}{format_claim_link(line)}."
    computed_text = line.computed and f"{line.computed} ({line.kind})"
    return [" ".join([heading, *filter(None, notes)]), claim.printed, computed_text]


def show_claims(lines, common_prefix=""):
    if lines:
        rows = [build_claim_row(line, common_prefix) for line in lines]
        show(["Claim", "Published", "Computed"], rows)
    else:
        say("There are none.")


def filter_lines(lines, verdict, role=None):
    """Return the `lines` that have `verdict`, and also `role` unless that is None."""
    return [line for line in lines if line.claim.verdict == verdict and role in (None, line.role)]


mistakes = ledger.mistakes(all_lines)
say(mark("mistake", "list"))
for number, mistake in enumerate(mistakes, 1):
    first_line = mistake.lines[0]
    attribution = format_source_link(first_line.claim)
    if not first_line.from_article:
        attribution += ", not one of the three articles"
    heading = f"{mark('mistake', mistake.key)}**Mistake {number}** ({attribution})."
    say(f"{heading} {mistake.description}")
    show_claims(mistake.lines, common_prefix=mistake.description)

# %% tags=["hide-cell"]
nb.table(
    "ledger-mistakes",
    ["Source", "Mistake", "Values spoiled"],
    [
        [mistake.lines[0].claim.source, mistake.description, len(mistake.lines)]
        for mistake in mistakes
    ],
    title="The mistakes in published Farkle and Yahtzee results",
    caption="Each cause is inferred from the numbers. The last column counts printed values.",
)

# %% [markdown]
# ## Unexplained differences

# %% tags=["hide-input"]
show_claims(filter_lines(all_lines, "unexplained"))

# %% [markdown]
# ## Results that agree under an assumption
#
# The column "Computed" holds our value without the assumption. The text of each row names the
# assumption, and gives our value with it.

# %% tags=["hide-input"]
show_claims(filter_lines(all_lines, "assumption"))

# %% [markdown]
# ## Results that agree
#
# ### In the three articles

# %% tags=["hide-input"]
show_claims(filter_lines(article_lines, "agrees", role="result"))

# %% [markdown]
# ### In other sources
#
# We could not read every source in full. Where we saw only a part, or only someone's report of it,
# the row says so.

# %% tags=["hide-input"]
show_claims(filter_lines(other_lines, "agrees", role="result"))

# %% [markdown]
# ## Claims that are not counted as results
#
# ### Repeats that agree

# %% tags=["hide-input"]
show_claims(filter_lines(all_lines, "agrees", role="repeat"))

# %% [markdown]
# ### Dots that agree
#
# A dot agrees when our correlation is smaller in size than Verhoeff's cut-off, after rounding. The
# letter after a box's name is his label for that column of the matrix.

# %% tags=["hide-input"]
show_claims(filter_lines(all_lines, "agrees", role="dot"))

# %% [markdown]
# ### True by definition

# %% tags=["hide-input"]
show_claims(filter_lines(all_lines, "definition"))

# %% [markdown]
# ## Sources

# %% tags=["hide-input"]
# In reverse order, the first line with each citation key determines the source's name.
source_names = {
    line.claim.cite: line.claim.source for line in reversed(other_lines + article_lines)
}
citation_keys = sorted(source_names, key=lambda key: source_names[key].lower())
say(
    "\n".join(
        f"- {mark('source', key)}**{source_names[key]}.** {references.find(key).text}"
        for key in citation_keys
    )
)

# %% [markdown]
# ## Exercises
#
# **1.** In a checkout of the project, open `notebooks/published/khoury.toml`, change one digit of a
# value that agrees, and run `./run`. What happens?
#
# <details><summary>Solution</summary>
#
# The build stops. It names the notebook, the cell and the claim, and shows the printed and the
# computed value. The stored notebook is left as it was.
#
# </details>
#
# **2.** Why are published values stored as text, and not as numbers?
#
# <details><summary>Solution</summary>
#
# Trailing zeros state a precision. "0.50" claims two decimals and "0.5" only one, but they are the
# same number. And "-0.00" claims that a small value is negative.
#
# </details>
