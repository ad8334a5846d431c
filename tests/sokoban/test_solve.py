import csv
import dataclasses
import pickle
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mossa import Limit, Status, sokoban, testing
from mossa.sokoban import Level, Techniques
from reference import sokoban as reference

NAMES = [field.name for field in dataclasses.fields(Techniques)]
OBJECTIVES = ["pushes", "moves", ("pushes", "moves"), ("moves", "pushes")]
SEARCHES = [(o, a) for o in [None, *OBJECTIVES] for a in ("auto", "ida*", "a*", "bidirectional")]
EVERY_SEARCH = pytest.mark.parametrize(("optimize", "algorithm"), SEARCHES)


def check(level, optimize, result):
    """Holds a result against the plain search."""
    metrics = [optimize or "pushes"] if not isinstance(optimize, tuple) else optimize
    truth = reference.best(str(level), metrics[0])
    if truth is None:
        assert (result.status, result.solution, result.lower_bound) == (
            Status.UNSOLVABLE,
            None,
            None,
        )
        return
    truth = dict(zip(("moves", "pushes"), truth, strict=True))
    assert result.status is Status.SOLVED
    assert reference.solves(str(level), result.solution)
    assert result.lower_bound <= truth[metrics[0]]
    assert result.optimal or optimize is None
    if result.optimal:
        assert [getattr(result, name) for name in metrics] == [truth[name] for name in metrics]


@given(
    testing.levels(max_width=5, max_height=5),
    st.sampled_from(SEARCHES),
    st.builds(Techniques, **{name: st.booleans() for name in NAMES if name != "transpositions"}),
    st.sampled_from([1, 3]),
)
def test_verdicts_and_optima_are_those_of_a_plain_search(level, search, techniques, threads):
    optimize, algorithm = search
    options = {"algorithm": algorithm, "techniques": techniques, "threads": threads}
    check(level, optimize, sokoban.solve(level, optimize, **options))


@EVERY_SEARCH
@pytest.mark.parametrize(
    "text",
    [
        pytest.param("4#|#@*#|4#", id="solved at the start"),
        pytest.param("6#|#*@$.#|6#", id="frozen on a goal"),
        pytest.param("7#|#@$.#*#|7#", id="walled in on a goal"),
        pytest.param("8#|#@$.#$.#|8#", id="walled in off a goal"),
        pytest.param("7#|#@$-#.#|7#", id="a goal walled in"),
        pytest.param("7#|#@$*-.#|7#", id="two in a row"),
        pytest.param("8#|#@-*-$.#|3#--3#|8#", id="a box must leave its goal"),
        pytest.param("9#|#-.#4-#|#@$3-#-#|#--#4-#|9#", id="back from a tunnel's far side"),
    ],
)
def test_known_traps(text, optimize, algorithm):
    level = Level.parse(text)
    check(level, optimize, sokoban.solve(level, optimize, algorithm=algorithm))


def test_a_solved_level_takes_no_moves():
    result = sokoban.solve(Level.parse("4#|#@*#|4#"))
    assert (result.status, result.solution, result.moves, result.optimal) == (
        Status.SOLVED,
        "",
        0,
        True,
    )


def test_fewest_pushes_and_fewest_moves_differ():
    level = Level.parse("7#|3#-.@#|#5-#|#-$#--#|#5-#|##4-#|7#")
    found = [sokoban.solve(level, optimize) for optimize in OBJECTIVES[2:]]
    assert [(result.moves, result.pushes) for result in found] == [(18, 4), (14, 6)]


@pytest.mark.parametrize("side", [12, 25, 50, 70, 128])
@pytest.mark.parametrize("optimize", ["pushes", "moves"])
def test_boards_of_every_size_give_the_same_answer(side, optimize):
    # The corridors, which no box can leave again, only make the board larger.
    rows = [
        f"{side}#",
        f"#4-#{side - 6}#",
        f"#-$$-{side - 6}-#",
        f"#@-..#{side - 6}#",
        f"#-{side - 2}#",
    ]
    level = Level.parse("|".join([*rows, *["#-#"] * (side - 6), "3#"]))
    small = "######\n#    #\n# $$ #\n#@ ..#\n######"
    moves, pushes = reference.best(small, optimize)
    for algorithm in ("auto", "ida*"):
        result = sokoban.solve(level, optimize, algorithm=algorithm)
        assert (result.optimal, result.lower_bound) == (
            True,
            moves if optimize == "moves" else pushes,
        )


@pytest.mark.parametrize(("unit", "pushes"), [("-$.", 1024), ("-$-.", 1536)])
def test_a_thousand_boxes_on_a_hundred_squares_a_side(unit, pushes):
    rows = ["#" + unit * (96 // len(unit)) + "--#", "#98-#", "#98-#"] * 32
    level = Level.parse("|".join(["100#", "#@97-#", *rows, "#98-#", "100#"]))
    result = sokoban.solve(level, "pushes", limit=Limit(nodes=200_000), threads=1)
    assert (result.pushes, result.optimal) == (pushes, True)


@pytest.mark.parametrize("name", NAMES)
def test_a_technique_changes_the_search_and_counts_its_cuts(hard_level, name):
    levels = [
        Level.parse("12#|#4-4#--#|#-$-$4-..#|#@3-4#--#|12#"),
        Level.parse("11#|#@8-#|#-$#$-#-..#|#-$--$--..#|#--#$3-..#|#--$5-##|#4-6#|11#"),
    ]
    switch = {name: 2 if name == "pattern_database" else True}
    choices = [Techniques.only(**switch), Techniques.only()]
    if name in ("relevance_cuts", "overestimation"):
        levels, choices = [hard_level], [Techniques(), Techniques(**{name: False})]
    options = {"algorithm": "ida*", "limit": Limit(nodes=600_000), "threads": 1}
    on, off = (sokoban.solve_many(levels, techniques=choice, **options) for choice in choices)
    assert any(getattr(result.cuts, name) for result in on)
    assert not any(getattr(result.cuts, name) for result in off)
    work = [[(r.stats.generated, r.stats.expanded) for r in results] for results in (on, off)]
    assert work[0] != work[1]


@pytest.mark.parametrize("algorithm", ["auto", "ida*", "a*", "bidirectional"])
def test_one_thread_repeats_exactly_and_keeps_a_node_limit(hard_level, algorithm):
    options = {"algorithm": algorithm, "limit": Limit(nodes=60_000), "threads": 1}
    first, second = (sokoban.solve(hard_level, "pushes", **options) for _ in range(2))
    assert (first.status, first.optimal, first.stats.generated) == (Status.LIMIT, False, 60_000)
    assert (
        dataclasses.replace(first, stats=second.stats)
        == second
        == pickle.loads(pickle.dumps(second))
    )
    assert first.stats.expanded == second.stats.expanded


@EVERY_SEARCH
def test_a_limit_is_a_result_and_never_a_verdict(hard_level, optimize, algorithm):
    for limit in (Limit(seconds=0), Limit(nodes=0), Limit(depth=5), Limit(memory=1000)):
        result = sokoban.solve(hard_level, optimize, algorithm=algorithm, limit=limit)
        assert (result.status, result.solution, result.optimal) == (Status.LIMIT, None, False)
        assert result.lower_bound > (limit.depth or 0)


@pytest.mark.parametrize("algorithm", ["a*", "bidirectional"])
def test_a_search_ends_when_its_memory_is_full(hard_level, algorithm):
    result = sokoban.solve(hard_level, "pushes", algorithm=algorithm, limit=Limit(memory="4MB"))
    assert result.status is Status.LIMIT
    assert result.stats.expanded > 500


@EVERY_SEARCH
def test_a_depth_limit_is_the_longest_solution_wanted(optimize, algorithm):
    level = Level.parse("7#|#@$--.#|7#")
    results = [
        sokoban.solve(level, optimize, algorithm=algorithm, limit=Limit(depth=d)) for d in (2, 3)
    ]
    assert [result.solution for result in results] == [None, "RRR"]


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_search_while_other_threads_run(hard_level, threads):
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        sokoban.solve(hard_level, "moves", threads=threads)
    assert sokoban.solve(Level.parse("5#|#@$.#|5#")).solution == "R"


def test_progress_reports_nodes(hard_level):
    reports = []
    sokoban.solve(hard_level, "moves", limit=Limit(seconds=0.4), progress=reports.append)
    assert reports[-1].nodes > 0


def test_solve_many_keeps_the_order_on_threads_and_processes():
    levels = [Level.parse(f"{n + 5}#|#@${n}-.#|{n + 5}#") for n in range(1, 20)]
    seen = []
    results = sokoban.solve_many(iter(levels), "pushes", threads=3, on_result=seen.append)
    assert seen == results
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as executor:
        remote = sokoban.solve_many(levels, "moves", executor=executor)
    assert [r.pushes for r in results] == [r.moves for r in remote] == list(range(2, 21))
    assert sokoban.solve_many([]) == []


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"optimise": "pushes"}, TypeError),
        ({"optimize": "steps"}, ValueError),
        ({"optimize": ("moves", "moves")}, ValueError),
        ({"algorithm": "dfs"}, ValueError),
        ({"techniques": {"tunnels": False}}, TypeError),
    ],
)
def test_bad_options_are_refused(options, error):
    with pytest.raises(error):
        sokoban.solve(Level.parse("5#|#@$.#|5#"), **options)


def test_bad_techniques_and_levels_are_refused():
    with pytest.raises(ValueError, match="2, 3 or 4"):
        Techniques(pattern_database=5)
    with pytest.raises(TypeError, match="True or False"):
        Techniques.only(tunnels="no")
    with pytest.raises(TypeError, match=r"Level\.parse"):
        sokoban.solve("5#|#@$.#|5#")


def known(data, name):
    with open(data / "sokoban" / name) as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("name", ["microban-1.xsb", "microban-2.xsb", "boxoban-hard-000.txt"])
@pytest.mark.parametrize(
    ("optimize", "algorithm", "columns"),
    [
        ("pushes", "auto", {"pushes": "min_pushes"}),
        ("pushes", "ida*", {"pushes": "min_pushes"}),
        ("moves", "ida*", {"moves": "min_moves"}),
        (("pushes", "moves"), "auto", {"pushes": "min_pushes", "moves": "moves_at_min_pushes"}),
        (("moves", "pushes"), "auto", {"moves": "min_moves", "pushes": "pushes_at_min_moves"}),
    ],
)
def test_optima_are_the_known_ones(data, name, optimize, algorithm, columns):
    # Boxoban's levels 184 and 691, on which other programs fail, are among those kept.
    keep = slice(183, None, 3) if name.startswith("boxoban") else slice(None)
    levels = sokoban.read(data / "sokoban" / name)[keep]
    rows = known(data, f"optimal-{name[:-4]}.tsv")[keep]
    results = sokoban.solve_many(levels, optimize, algorithm=algorithm, limit=Limit(nodes=50_000))
    pairs = [
        (getattr(result, metric), int(row[column]))
        for result, row in zip(results, rows, strict=True)
        for metric, column in columns.items()
        if result.optimal and row[column]
    ]
    assert len(pairs) > len(levels) * len(columns) / 3
    assert [found for found, _ in pairs] == [expected for _, expected in pairs]


def test_tunnel_macros_lose_no_optimum(data):
    levels = sokoban.read(data / "sokoban" / "jsoko-tunnels.sok")
    limit = Limit(nodes=300_000)
    plain = sokoban.solve_many(levels, "pushes", algorithm="bidirectional", limit=limit)
    macros = sokoban.solve_many(levels, "pushes", algorithm="ida*", limit=limit)
    pairs = [
        (a, b)
        for a, b in zip(plain, macros, strict=True)
        if Status.LIMIT not in (a.status, b.status)
    ]
    assert len(pairs) >= 20
    assert all((a.status, a.pushes) == (b.status, b.pushes) for a, b in pairs)


def test_xsokoban_bounds_lie_between_the_matching_and_a_known_solution(data):
    levels = sokoban.read(data / "sokoban" / "xsokoban-90.xsb")
    for level, row in zip(levels, known(data, "known-xsokoban-90.tsv"), strict=True):
        found = sokoban.explain(level, limit=Limit(nodes=20_000), threads=1)
        assert int(row["matching_bound"]) == found.matching_bound
        assert found.matching_bound <= found.lower_bound <= level.verify(row["solution"]).pushes
