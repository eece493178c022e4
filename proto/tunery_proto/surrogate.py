"""What the scheduler and the surrogate say to each other.

A configuration is a row of float64, as `tunery_core.space.Space` holds it. A job's runs form an append-only
log, of which each request carries the new end.
"""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from tunery_proto.arrays import PackedArray
from tunery_proto.base import Document, Message, Seconds
from tunery_proto.files import BlobAccess, Sha256
from tunery_proto.jobs import Features
from tunery_proto.runs import Objective, RunStatus
from tunery_proto.space import SpaceSpec

STATUS_CODES = {status: code for code, status in enumerate(RunStatus)}
INLINE_PAYLOAD_BYTES = 2**20
"""A payload whose JSON is larger travels as a blob."""

Trees = Annotated[int, Field(ge=1, le=5000)]


class ModelChoice(Document):
    """Which forest predicts the mean log time, or the mean quality relative to each instance."""

    preset: Literal["default", "tuned"] = "tuned"
    trees: Trees | None = None
    """Instead of the preset's number."""


class Fit(Document):
    """Fit the model, so that later questions about the same runs are quick."""

    kind: Literal["fit"] = "fit"
    model: ModelChoice = ModelChoice()


class Predict(Document):
    """Answer: each candidate's `scores` (lower is better) and `variances` across trees."""

    kind: Literal["predict"] = "predict"
    model: ModelChoice = ModelChoice()
    candidates: PackedArray


class Choose(Document):
    """Answer: the `indices`, `vectors` and `scores` of at most `count` candidates, the best first."""

    kind: Literal["choose"] = "choose"
    model: ModelChoice = ModelChoice()
    candidates: PackedArray
    count: int = Field(ge=1)
    selection: Literal["best", "proportional"] = "best"
    """Take the best, or draw without replacement in proportion to predicted performance."""


class Importance(Document):
    """Answer: as `scores`, each parameter's share of the variance; as `vectors`, the ablation path."""

    kind: Literal["importance"] = "importance"
    model: ModelChoice = ModelChoice()
    best: NonNegativeInt
    """The number of the configuration at which the path ends. It starts at the default."""


class Challengers(Document):
    """SMAC's model and search. Answer: new configurations as `vectors`, by falling improvement (`scores`)."""

    kind: Literal["challengers"] = "challengers"
    variant: Literal["smac2", "smac3"]
    incumbent: NonNegativeInt
    """Its number in the log."""
    count: int = Field(ge=1, le=100_000)
    trees: Trees = 10
    random_candidates: int = Field(default=10_000, ge=0, le=100_000)
    local_searches: int = Field(default=10, ge=0, le=1000)


class Offspring(Document):
    """GGA++'s engineering. Answer: as `vectors`, one child for each pair of parents, before mutation.

    Genomes have a value for every parameter, active or not. The model learns from `ranks`, not from runs.
    """

    kind: Literal["offspring"] = "offspring"
    genomes: PackedArray
    ranks: PackedArray
    """Each genome's mean tournament rank; lower is better."""
    first_parents: PackedArray
    second_parents: PackedArray
    population: PackedArray
    """The genomes that a child should differ from."""
    top_share: float | None = Field(default=0.1, gt=0, lt=1)
    """The split rule isolates this share of best genomes; None gives an ordinary forest."""
    novelty_weight: float = Field(default=1.6, ge=0, allow_inf_nan=False)


class Ingredients(Document):
    """The parts of `auto`'s model that can be taken out, to measure what each is worth."""

    interactions: bool = True
    """Effects of several changes together."""
    hardness: bool = True
    """Effects that differ between cheap and hard instances."""
    traits: bool = True
    """Each instance's own noise, and how strongly it feels settings."""


class Learned(Document):
    """What one fit of `auto`'s model hands to the next."""

    scales: PackedArray
    instances: PackedArray
    traits: PackedArray
    """Two for each of those instances."""


class Proposals(Document):
    """`auto`'s model. Answer: about `count` `vectors` that are worth a run, and an `assessment`."""

    kind: Literal["proposals"] = "proposals"
    favourite: PackedArray
    count: int = Field(ge=1, le=100_000)
    learned: Learned | None = None
    """The last assessment's."""
    entrants: PackedArray | None = None
    """Given if a race is to follow. They then join the finalists, as do the model's own rivals."""
    tolls: PackedArray | None = None
    """For each parameter, what a change to it adds to the log cost beyond what the model sees."""
    ingredients: Ingredients = Ingredients()


class Assessment(Document):
    """What `auto`'s model believes. Costs are logarithms of times, or qualities on a scale of the model's own."""

    finalists: PackedArray
    """The new favourite, the default, and any other rivals."""
    standings: PackedArray
    """For each but the first: its cost less the favourite's, the error of that, and its slope in log time."""
    gains: PackedArray
    """For each parameter, what the favourite would lose with its default."""
    pivot: float
    """The favourite's cost on the instances for which the standings hold."""
    outlooks: PackedArray
    """On each of `learned`'s instances: the favourite's cost, its variance if no run there has ended, what a run
    would tell, and a run's standard deviation."""
    noise: float
    """That deviation on a usual instance."""
    harm: float
    """What a change costs on average, as a share of its parameter's scale."""
    learned: Learned


Question = Annotated[
    Fit | Predict | Choose | Importance | Challengers | Offspring | Proposals,
    Field(discriminator="kind"),
]


class Answer(Document):
    """Small, because it is journaled. Each question says which parts it fills."""

    vectors: PackedArray = PackedArray(shape=(0, 0))
    scores: PackedArray = PackedArray()
    variances: PackedArray = PackedArray()
    indices: PackedArray = PackedArray(dtype="int64")
    assessment: Assessment | None = None


class Problem(Document):
    """What the runs are about."""

    space: SpaceSpec
    objective: Objective
    cutoff: Seconds | None
    penalty: float = Field(default=10, ge=1, allow_inf_nan=False)
    instances: int = Field(ge=1, le=10_000_000)
    features: Features | None = None


class RunBatch(Document):
    """New configurations and new runs. All but `vectors` have one item per run."""

    vectors: PackedArray = PackedArray(shape=(0, 0))
    """The configurations numbered from `first_configuration` on."""
    configurations: PackedArray = PackedArray(dtype="int64")
    instances: PackedArray = PackedArray(dtype="int64")
    seeds: PackedArray = PackedArray(dtype="int64")
    statuses: PackedArray = PackedArray(dtype="int64")
    """As in STATUS_CODES."""
    costs: PackedArray = PackedArray()
    """What is minimised: penalised time (a lower bound if capped), or signed quality (infinite if none)."""
    seconds: PackedArray = PackedArray()


class Payload(Document):
    """The parts of a request that can be large."""

    question: Question
    batch: RunBatch = RunBatch()
    problem: Problem | None = None
    """Given when `first_run` is 0."""


class PayloadBlob(Document):
    """Where to fetch a Payload's JSON."""

    sha256: Sha256
    access: BlobAccess


class SurrogateRequest(Message):
    """A question about the first `first_run` runs of a job's log and the batch that follows them."""

    type: Literal["surrogate.request"] = "surrogate.request"
    job: str
    number: int
    seed: NonNegativeInt
    epoch: int = 0
    """Changes if the job's log starts over with other rows, so that no replica builds on the old ones."""
    first_run: NonNegativeInt = 0
    first_configuration: NonNegativeInt = 0
    disqualified: tuple[NonNegativeInt, ...] = ()
    """All configurations that have given a wrong answer."""
    payload: Payload | PayloadBlob


class Held(Document):
    """How much of a job's log a replica has: less than the request assumed. Send again from there."""

    runs: NonNegativeInt
    configurations: NonNegativeInt


class SurrogateReply(Message):
    """Exactly one of `answer`, `held` and `error` is set."""

    type: Literal["surrogate.reply"] = "surrogate.reply"
    job: str
    number: int
    answer: Answer | None = None
    held: Held | None = None
    error: str | None = None
