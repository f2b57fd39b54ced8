import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tdsim.files import text as text_files
from tdsim.files.environments import read_either
from tdsim.files.episodes import read_episodes
from tdsim.files.tables.columns import EPISODES, UnplacedColumns
from tdsim.files.tables.names import name_in
from tdsim.files.tables.notation import mistakes_in, parse_notation
from tdsim.files.tables.numbers import number_or_nan, write_number
from tdsim.files.tables.write_notation import notation_of
from tdsim.model.errors import InputError, LimitError
from tdsim.model.processes.environment import of_data


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "log.csv"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def spelled(environment):
    """Each episode as its states and rewards."""
    episodes = map(environment.given.episode, range(environment.given.episodes))
    return [
        ([environment.states[s] for s in states if s != environment.end], rewards[1:].tolist())
        for states, rewards in episodes
    ]


def table(rows):
    return rows.replace(" / ", "\n")


CLEAN = "episode,state,reward\n1,é,-0.5\n1,B,1250.25\n2,B,1\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
VARIANTS = {
    "semicolons": GERMAN,
    "thousands": GERMAN.replace("1250", "1.250"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "minus": GERMAN.replace("-", "−").replace("é", "e\u0301"),
    "title": "Run 3, 2024\n\n" + CLEAN,
    "padded title": "sep=;\nMy state and reward log;;\n;;\n" + GERMAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "comments": CLEAN.replace("2,B", "# second, and last, one\n2,B"),
    "header as a comment": "# " + CLEAN,
    "header again": CLEAN.replace("2,B", "episode,state,reward\n2,B"),
    "other names": table(",Rewards,OBS,x,Episode ID / 0,-0.5,é,,a / 1,1250.25,B,,a / 2,1,B,,b"),
    "quoted": 'episode,"state",reward,note\n1,"é","-1/2","a,\nb"\n1,B,"1,250.25",\n2,B,100%,\n',
    "interleaved": table("episode,state,reward / 7,é,-0.5 / 3,B,1 / 7,B,1250.25"),
    "unsorted": table("episode,step,state,reward / 1,1,B,1250.25 / 1,0,é,-0.5 / 2,0,B,1"),
    "steps alone": table("step,state,reward / 0,é,-0.5 / 1,B,1250.25 / 0,B,1"),
    "logged chances": table("s,r,sp,prob / é,-0.5,B,0.3 / B,1250.25,,0.4 / B,1,,0.4"),
    "notation": "# state, reward, next state\né,-0.5,B,1250.25\nB,1,,\n",
    "notation with semicolons": "é;−0,5;B;1250,25\r\nB;1;;\r\n",
    "notation with tabs": "é\t-0.5\tB\t1250.25\nB,\t1\t# mine\n",
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_gives_the_clean_result(saved, variant):
    read = read_episodes(saved(VARIANTS[variant]))
    assert spelled(read) == [(["é", "B"], [-0.5, 1250.25]), (["B"], [1])]


@pytest.mark.parametrize(
    ("rows", "episodes"),
    [
        ("s,r,sp,done / A,1,B,0 / B,2,T,1 / A,3,B,0", "A,1,B,2 / A,3,B"),
        ("s,r,sp,done / A,1,B,0 / A,2,A,1 / A,3,T,1", "A,1,B / A,2 / A,3"),
        ("s,r,sp / A,1,B / B,2,T / A,3,B / A,4,", "A,1,B,2 / A,3,B / A,4"),
        ("s,r,sp,done,truncated / A,1,B,1,1 / B,2,B,1,0", "A,1,B / B,2"),
        ("s,r,sp,terminated,truncated / A,1,B,1,1 / B,2,C,0,1", "A,1 / B,2,C"),
        ("s,r,sp,done,truncated / A,1,T,1,0 / A,2,T,1,1", "A,1 / A,2"),
        ("s,r,sp,truncated / A,1,B,yes / B,2,T,no", "A,1,B / B,2"),
        ("ep,s,r,done / 1,A,1,0 / 1,B,2,0 / 2,B,3,0 / 3,A,4,1", "A,1,B / A,4"),
        ("ep,s,r,sp / 1,A,1,B / 2,B,2,C", "A,1,B / B,2"),
        ("s,r,sp / 0,1,1.0 / 1,2,", "0,1,1,2"),
        ("# ep,s,r / 1.0e+00,3.00e+00,5.0e-01", "3,0.5"),
        ("state,reward / A,1 / B,2", "A,1,B,2"),
        ("s;r;done / A;1,250;1", "A,1.25"),
        ("s;r;done / A;1.250;0 / A;0.5;1", "A,1.25,A,0.5"),
        ("s,0,r,1 / r,2", "s,0,r,1 / r,2"),
    ],
)
def test_where_episodes_end_and_are_cut_off(saved, rows, episodes):
    read, meant = read_episodes(saved(table(rows))), parse_notation(table(episodes), "")
    assert (read.states, spelled(read)) == (meant.states, spelled(meant))


def test_the_summary_says_what_was_understood_and_assumed(saved):
    read = read_episodes(saved(table("ep,s,r,done / 1,A,1,0 / 1,B,2,0 / 2,a,4,1")))
    assert read.description.startswith("2 episodes, 2 steps and 3 states; 1 cut off.")
    assert "last row's own state" in read.description
    assert "'A' and 'a' were taken as different" in read.description


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "there are no episodes"),
        ("episode,state,reward / ", "line 1: there is a header, but no rows"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "not a text file"),
        ("Title /  / episode,state / 1,A", "line 3: no column is named reward"),
        ("s,r,R,done / A,1,2,1", "line 1: more than one column could be the reward"),
        ("game,state,reward / 1,A,1", "line 1: .* to say where episodes end"),
        ("ep,s,r /  / 1,A,nan", "line 3: the reward is missing"),
        ("ep,s,r / 1,A,1_0", "line 2: '1_0'"),
        ('ep,s,r,x / 1,A,1,"a / b" / 1,A, / 1,B,1,', "line 4: the reward is missing"),
        ("ep,s,r / 1,A,1 / ,B,1", "line 3: the episode is missing"),
        ("ep,s,r / 1,A,0,5", "line 2: there are 4 cells, but the header has 3"),
        ('ep,s,r,x / 1,A,1,"a / 1,B,2,b', "line 2: a quotation mark is not closed"),
        ("s,r,done / A,1,maybe", "line 2: done must be true or false"),
        ("s,r,done / A,1,", "line 1: the done column is empty"),
        ("s\tr\tdone / A\t1,250\t1", "line 2: '1,250' could mean 1250 or 1.250"),
        ("s;r;done / A;0,5;0 / A;1.250;1", "line 3: '1.250' could mean"),
        ("ep,s,r,done / 1,A,1,1 / 1,B,1,1", "line 3: this episode goes on"),
        ("ep,s,r,sp / 1,A,1,B / 1,C,1,T", "line 3: the state is 'C', but line 2"),
        ("ep,step,s,r / 1,0,A,1 / 1,1,A,1 / 1,0,A,1", "line 4: the step number goes back"),
        ("s,r,sp / A,1,b / B,1,T", "line 2: 'b' is nearly 'B'"),
        ("state,next_state,probability,reward / A,B,1,0", "line 1: .* is a process"),
        ("A,1 / A,1,B,x", "line 2: 'x' stands where a reward should"),
    ],
)
def test_bad_input_is_refused_with_its_line_and_cause(saved, content, cause):
    with pytest.raises(InputError, match=f"log.csv: .*{cause}"):
        read_episodes(saved(content if isinstance(content, bytes) else table(content)))


def test_an_empty_file_gets_no_message_but_its_refusal(saved, caplog):
    with pytest.raises(InputError, match="there are no episodes"):
        read_episodes(saved(""))
    assert not caplog.records


def test_lines_are_counted_across_blocks(saved):
    rows = "ep,s,r\r\n" + "1,A,1\r\n\r\n" * 20_000 + "1,A,x"
    with pytest.raises(InputError, match="line 40002:"):
        read_episodes(saved(rows))


def test_limits(saved, monkeypatch):
    for header in ("state,reward\n", ""):
        assert read_episodes(saved(header + "".join(f"{s},1\n" for s in range(2000)))).end == 2000
        with pytest.raises(LimitError, match="2,000"):
            read_episodes(saved(header + "".join(f"{s},1\n" for s in range(2001))))
    monkeypatch.setattr(text_files, "MAX_FILE_BYTES", 3)
    with pytest.raises(LimitError, match="MB"):
        read_episodes(saved("A,10"))


def test_columns_that_cannot_be_placed_can_be_chosen(saved):
    path = saved(table("Lohn;Zustand;Spiel / 0,5;A;1 / 1;B;2"))
    with pytest.raises(UnplacedColumns) as doubt:
        read_either(path)
    assert doubt.value.names == ("Lohn", "Zustand", "Spiel")
    read = read_either(path, (EPISODES, {"reward": 0, "state": 1, "episode": 2}))
    assert spelled(read) == [(["A"], [0.5]), (["B"], [1])]


@pytest.mark.parametrize("content", ["A,1\n" * 70_000, "s,r,done\n" + "A,1,1\n" * 50_000], ids=len)
def test_progress_rises_and_can_give_up(saved, content):
    shares = []

    def follow(share):
        shares.append(share)
        if share > 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        read_either(saved(content), progress=follow)
    assert len(shares) > 2
    assert shares == sorted(shares)


def test_each_mistake_is_found_in_its_place():
    text = "A,1\n  A,1,B,oops # x\nlonely\nA,1,,2\n"
    lines = text.splitlines()
    marked = [(m.line, lines[m.line - 1][m.start : m.stop]) for m in mistakes_in(text)]
    assert marked == [(2, "oops"), (3, "lonely"), (4, ",,")]


NUMBERS = st.floats(allow_nan=False, allow_infinity=False)
NAMES = st.text('BT1,;#"| é語():.->→*', min_size=1, max_size=4).map(name_in).filter(bool)


@st.composite
def episodes(draw):
    steps = draw(st.lists(st.tuples(NAMES, NUMBERS), min_size=1, max_size=4))
    states, rewards = map(list, zip(*steps, strict=True))
    return states + draw(st.lists(NAMES, max_size=1)), rewards


@given(NUMBERS | st.builds(lambda a, b: a / b, st.integers(-99, 99), st.integers(1, 99)))
def test_numbers_round_trip(number):
    assert number_or_nan(write_number(number)) == number


@given(st.lists(episodes(), min_size=1, max_size=4))
@example([(["A", "..."], [1.0])])
def test_notation_round_trips(drawn):
    assert spelled(parse_notation(notation_of(of_data("", drawn)), "")) == drawn


@given(
    st.lists(episodes(), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.permutations(range(5)),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
)
def test_tables_round_trip(saved, drawn, delimiter, order, encoding, interleaved):
    rows = [
        (t, [k, states[t], f"{reward:.17e}", [*states, "end"][t + 1], t == len(states) - 1])
        for k, (states, rewards) in enumerate(drawn)
        for t, reward in enumerate(rewards)
    ]
    rows.sort(key=lambda row: row[0] * interleaved)
    text = io.StringIO()
    header = ["episode", "state", "reward", "next_state", "done"]
    for cells in (header, *(cells for _, cells in rows)):
        csv.writer(text, delimiter=delimiter).writerow([cells[column] for column in order])
    path = saved(text.getvalue().encode(encoding))
    assert spelled(read_episodes(path, {"lookalikes": "different"})) == drawn


def test_a_comment_that_describes_the_notation_is_no_header(saved):
    read = read_episodes(saved("# state, reward, next state, reward\nA,0,B,1\nB,2,A,3\n"))
    assert spelled(read) == [(["A", "B"], [0, 1]), (["B", "A"], [2, 3])]


def test_brackets_join_cells_only_in_rows_that_are_too_wide(saved):
    read = read_episodes(saved("state,next_state,reward,done\n(a,b),1,0\nb),end,2,1\n"))
    assert spelled(read) == [(["(a", "b)"], [1, 2])]
