import queue
from dataclasses import replace

import numpy as np
import pytest
from prometheus_client import REGISTRY
from pydantic import ValidationError
from scipy import integrate, stats

from tests.support.recorded import CAPPED, SOLVED, SPACE, recorded, true_log_cost
from tunery_core.arrays import pack, unpack
from tunery_core.bus.in_process import InProcessBus
from tunery_proto import surrogate as messages
from tunery_proto.arrays import PackedArray
from tunery_proto.channels import REPLIES, SURROGATE
from tunery_proto.jobs import Features
from tunery_proto.surrogate import Challengers, Choose, Fit, Held, Importance, ModelChoice, Offspring, Predict
from tunery_surrogate.cache import Cache
from tunery_surrogate.improvement import log_exponential_improvement, log_improvement
from tunery_surrogate.service import Surrogate

RUNS = recorded()
CANDIDATES = SPACE.sample(np.random.default_rng(5), 100)
SMALL = ModelChoice(trees=30)
PREDICT = Predict(model=SMALL, candidates=pack(CANDIDATES))
PROPOSE = messages.Proposals(favourite=pack([SPACE.default]), count=3)


def request(question=PREDICT, runs=RUNS, first_run=0, first_configuration=0, features=None, **fields):
    new = runs.only(slice(first_run, None))
    batch = messages.RunBatch(
        vectors=pack(runs.vectors[first_configuration:]),
        configurations=pack(new.configurations),
        instances=pack(new.instances),
        seeds=pack(np.ones(len(new), int)),
        statuses=pack(new.statuses),
        costs=pack(new.costs),
        seconds=pack(new.costs),
    )
    problem = messages.Problem(
        space=SPACE.spec,
        objective=runs.objective,
        cutoff=200,
        instances=runs.instance_count,
        features=features,
    )
    payload = messages.Payload(question=question, batch=batch, problem=None if first_run else problem)
    fields = {
        "job": "job",
        "number": 1,
        "seed": 1,
        "first_run": first_run,
        "first_configuration": first_configuration,
    } | fields
    return messages.SurrogateRequest(payload=payload, **fields)


@pytest.fixture
def replica():
    """Makes replicas. Each is a function from a request to its reply, both by way of JSON."""
    started = []

    def start(**options):
        bus, replies = InProcessBus(), queue.SimpleQueue()
        bus.consume(REPLIES, lambda delivery: (replies.put(delivery.message), delivery.ack()), 1)
        started.append(Surrogate(bus, **options))
        started[-1].start()

        def ask(message):
            bus.publish(SURROGATE, type(message).model_validate_json(message.model_dump_json()))
            return messages.SurrogateReply.model_validate_json(replies.get(timeout=200).model_dump_json())

        return ask

    yield start
    for service in started:
        service.stop()


@pytest.fixture
def ask(replica):
    return replica()


def test_arrays_survive_json_and_a_wrong_length_is_refused():
    values = np.array([[np.nan, np.inf], [-np.inf, 0.1]])
    np.testing.assert_equal(unpack(PackedArray.model_validate_json(pack(values).model_dump_json())), values)
    with pytest.raises(ValidationError, match="bytes long"):
        PackedArray(shape=(10**9,), data="AAAA")


@pytest.mark.parametrize("question", [PREDICT, Challengers(variant="smac2", incumbent=0, count=5)])
def test_only_new_runs_travel_and_any_replica_gives_the_same_answer(replica, question):
    first, second = replica(), replica(threads=3)
    early = replace(RUNS.only(slice(120)), vectors=RUNS.vectors[:20])
    early_reply = first(request(question, early))
    rest = request(question, first_run=120, first_configuration=20)
    assert second(rest).held == Held(runs=0, configurations=0)
    whole = second(request(question))
    assert whole.answer and first(rest) == whole != early_reply
    assert first(request(question, early)) == early_reply
    assert first(request(question, first_run=480, first_configuration=80)) == whole
    assert first(rest.model_copy(update={"epoch": 1})).held == Held(runs=0, configurations=0)


def test_questions_about_the_same_runs_share_a_model(ask):
    def fitted():
        return REGISTRY.get_sample_value("tunery_surrogate_models_total", {"source": "fitted"}) or 0

    before = fitted()
    ask(request(Fit(model=SMALL)))
    ask(request(seed=2, job="another"))
    assert fitted() == before + 1
    ask(request(disqualified=(3,)))
    assert fitted() == before + 2


def test_a_full_cache_forgets_the_idlest(replica):
    ask = replica(cache_bytes=1)
    ask(request(job="old"))
    ask(request(job="new"))
    assert ask(request(job="old", first_run=480, first_configuration=80)).held
    cache = Cache(10)
    for key in "ab":
        cache.put(key, key, 4)
    cache.get("a")
    cache.put("c", "c", 4)
    assert [cache.get(key) for key in "abc"] == ["a", None, "c"] and cache.bytes == 8


def test_choosing_takes_the_best_or_favours_them(ask):
    scores = unpack(ask(request()).answer.scores)
    best, drawn = (
        ask(request(Choose(model=SMALL, candidates=pack(CANDIDATES), count=30, selection=selection))).answer
        for selection in ("best", "proportional")
    )
    assert unpack(best.indices).tolist() == np.argsort(scores, kind="stable")[:30].tolist()
    np.testing.assert_equal(unpack(drawn.vectors), CANDIDATES[unpack(drawn.indices)])
    assert len(set(unpack(drawn.indices))) == 30
    assert unpack(best.scores).mean() < unpack(drawn.scores).mean() < scores.mean()


def test_importance_names_the_parameters_and_the_path(ask):
    answer = ask(request(Importance(model=SMALL, best=7))).answer
    assert set(np.argsort(-unpack(answer.scores))[:2]) == {0, 1}
    np.testing.assert_equal(unpack(answer.vectors)[[0, -1]], [SPACE.default, RUNS.vectors[7]])


def test_a_disqualified_configuration_counts_as_failed(ask):
    best = int(true_log_cost(RUNS.vectors).argmin())
    question = Predict(model=SMALL, candidates=pack(RUNS.vectors[[best]]))
    before, after = (
        unpack(ask(request(question, disqualified=each)).answer.scores) for each in [(), (best,)]
    )
    assert after > before + 3


def test_a_bound_is_forgotten_once_the_run_is_repeated_in_full(ask):
    repeated = RUNS.only(np.r_[np.arange(100), np.arange(480)])
    early = np.arange(580) < 100
    repeated = replace(
        repeated, statuses=np.where(early, CAPPED, SOLVED), costs=np.where(early, 0.01, repeated.costs)
    )
    question = Challengers(variant="smac2", incumbent=0, count=5)
    assert ask(request(question, repeated, job="other")).answer == ask(request(question)).answer


@pytest.mark.parametrize("objective", ["runtime", "quality"])
@pytest.mark.parametrize("variant", ["smac2", "smac3"])
def test_challengers_are_new_allowed_and_good(ask, variant, objective):
    truth = true_log_cost(RUNS.vectors)
    question = Challengers(variant=variant, incumbent=int(truth.argmin()), count=6)
    features = Features(names=("size", "lost"), rows=tuple((place, None) for place in range(6)))
    answer = ask(request(question, replace(RUNS, objective=objective), features=features)).answer
    vectors = unpack(answer.vectors)
    assert len({vector.tobytes() for vector in [*vectors, *RUNS.vectors]}) == 86
    assert SPACE.allowed(vectors).all() and (np.diff(unpack(answer.scores)) <= 0).all()
    np.testing.assert_equal(SPACE.settle(vectors), vectors)
    assert true_log_cost(vectors).mean() < np.quantile(truth, 0.2)


def test_smac2_minds_timeouts_that_a_geometric_mean_would_hide(ask):
    runs = recorded(instances=20)
    fast = runs.vectors[runs.configurations, 1] == 1
    costs = np.where(fast, np.where(runs.instances < 8, 2000, 0.05), 5 + runs.vectors[runs.configurations, 0])
    incumbent = int(runs.configurations[np.where(fast, 0, costs).argmax()])
    runs = replace(runs, costs=costs)
    logarithmic = ask(request(Choose(model=SMALL, candidates=pack(CANDIDATES), count=5), runs)).answer
    assert (unpack(logarithmic.vectors)[:, 1] == 1).all()
    question = Challengers(variant="smac2", incumbent=incumbent, count=10)
    assert (unpack(ask(request(question, runs)).answer.vectors)[:, 1] != 1).all()


@pytest.mark.parametrize(("mean", "deviation"), [(-1, 0.5), (0, 1), (0.7, 0.3), (3, 0.4)])
def test_expected_improvement_equals_its_integral(mean, deviation):
    for formula, gain in [
        (log_improvement, lambda y: -y),
        (log_exponential_improvement, lambda y: 1 - np.exp(y)),
    ]:
        exact, _ = integrate.quad(
            lambda y, gain=gain: gain(y) * stats.norm.pdf(y, mean, deviation), -9, 0, epsabs=0
        )
        assert formula(np.array([mean]), np.array([deviation]), 0) == pytest.approx(np.log(exact), abs=1e-5)
        far = formula(np.array([50.0, 60.0]), np.full(2, 0.1), 0)
        assert -np.inf < far[1] < far[0]


@pytest.mark.parametrize("top_share", [0.1, None])
def test_offspring_take_the_better_genes_of_their_parents(ask, top_share):
    genomes = SPACE.from_unit(np.where(SPACE.categorical, 0, np.random.default_rng(0).random((300, 5))))
    ranks = stats.rankdata(genomes[:, 0] + genomes[:, 2] / 20) / 300 * 7 + 1
    first, second = np.tile([0.05, 0, 19, 0.5, 0], (8, 1)), np.tile([0.95, 0, 2, 0.01, 0], (8, 1))
    parts = {
        "genomes": genomes,
        "ranks": ranks,
        "first_parents": first,
        "second_parents": second,
        "population": genomes[:20],
    }
    question = Offspring(
        top_share=top_share, novelty_weight=0.5, **{name: pack(part) for name, part in parts.items()}
    )
    children = unpack(ask(request(question)).answer.vectors)
    assert ((children == first) | (children == second)).all()
    assert (children[:, [0, 2]] == [0.05, 2]).all()


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (request(runs=RUNS.only(slice(0))), "no runs"),
        (request(runs=replace(RUNS, instance_count=2)), "unknown instance"),
        (request(runs=replace(RUNS, vectors=RUNS.vectors[:5])), "unknown configuration"),
        (request(runs=replace(RUNS, costs=RUNS.costs * np.nan)), "not a number"),
        (request(runs=replace(RUNS, costs=RUNS.costs[:5])), "one item of each kind"),
        (request(Predict(candidates=pack([[0.5, 7, 1, 0.5, 0]]))), "7 is not a value of 'mode'"),
        (request(Predict(candidates=pack([[0.5]]))), "rows of 5 entries"),
        (request(PROPOSE.model_copy(update={"tolls": pack([0.5])})), "`tolls` must be 5 numbers"),
        (request(Importance(model=SMALL, best=999)), "no configuration 999"),
        (request(features=Features(names=("a",), rows=((1.0,),))), "features"),
    ],
)
def test_a_bad_request_gets_an_error_and_the_service_lives_on(ask, bad, message):
    assert message in ask(bad).error
    assert ask(request()).answer


def test_autos_favourite_gives_up_the_changes_whose_tolls_exceed_their_gains(ask):
    free = ask(request(PROPOSE)).answer.assessment
    gains = unpack(free.gains)
    greatest = gains.argmax()
    tolled = ask(request(PROPOSE.model_copy(update={"tolls": pack(10.0 * (gains == gains.max()))})))
    assert unpack(free.finalists)[0, greatest] != SPACE.default[greatest]
    assert unpack(tolled.answer.assessment.finalists)[0, greatest] == SPACE.default[greatest]
