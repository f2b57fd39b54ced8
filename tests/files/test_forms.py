"""The same episodes and processes, in the forms that courses and logs use."""

import re
import tomllib
from collections import namedtuple
from dataclasses import replace

import gymnasium
import numpy as np
import openpyxl
import pytest

import tdsim
from tdsim.files.environments import read_either
from tdsim.files.saved.documents import open_document, parse_document, save_document
from tdsim.files.saved.environment_fields import restore
from tdsim.files.tables.readings import Ambiguous
from tdsim.model.documents.panels import OVERVIEW
from tdsim.model.documents.scene import Scene


def written(environment):
    """Its episodes as `A 0 B 1 / B 1`, with the actions if there are any."""
    tape, episodes = environment.data, []
    for rows in map(tape.rows_of, range(tape.episodes)):
        words = [environment.states[tape.state_of_row[rows[0]]]]
        for row in rows[1:]:
            if environment.action_names:
                words.append([*environment.action_names, "?"][environment.action_of_row[row]])
            words += [
                f"{tape.reward_of_row[row]:g}",
                [*environment.states, ""][tape.state_of_row[row]],
            ]
        episodes.append(" ".join(words).strip())
    return " / ".join(episodes)


def read(given, **choices):
    return tdsim.from_episodes(
        given.replace(" / ", "\n") if isinstance(given, str) else given, **choices
    )


PLAIN = "A 2 B -1 A 5 / B 4 A 1"
ACTED = "A x 2 B y -1 A y 5 / B y 4 A x 1"
Step = namedtuple("Step", "state action next_state reward")


@pytest.mark.parametrize(
    "given",
    [
        PLAIN,
        "A 2, B -1, A 5 / B 4, A 1",
        "A:2, B:-1, A:5 / B:4, A:1",
        "A: 2, B: -1, A: 5 / B: 4, A: 1",
        "A|2|B|-1|A|5 / B|4|A|1",
        "A+2 → B−1 → A+5 → terminate / B+4 → A+1 → terminate",
        "A + 2 → B − 1 → A + 5 / B + 4 → A + 1",
        "A -> 2 -> B -> -1 -> A -> 5 -> END / B->4->A->1->END",
        "A(+2) -> B(-1) -> A(+5) -> T / B (4) -> A (1) -> T",
        "A,2 => B,-1 => A,5 / B,4 => A,1",
        "A -(2)-> B -(-1)-> A -(5)-> end / B --4--> A --1--> end",
        "A+2 → B−1 → / A+5 → end / B+4 / → A+1 → end",
        "A, r=2, B, r=-1, A, r=5 / B, r=4, A, r=1",
        "Episode 1: A,2,B,-1,A,5 / Episode #2: B,4,A,1",
        "Ep1 - A,2,B,-1,A,5 / Ep2 - B,4,A,1",
        "Episode 1,A,2,B,-1,A,5 / Episode 2,B,4,A,1",
        "Episode 1\tA,2,B,-1,A,5 / Episode 2\tB,4,A,1",
        "E1: A,2,B,-1,A,5 / E2:B,4,A,1",
        "Episode 1 (3 steps): A,2,B,-1,A,5 / Episode 2 (short): B,4,A,1",
        "ep,t,s,r / 1,2,A,5 / 1,0,A,2 / 1,1,B,-1 / 2,0,B,4 / 2,1,A,1",
        "E1: A,2,B,-1,A,5,T; E2: B,4,A,1,T",
        "1. A,2,B,-1,A,5; 2. B,4,A,1",
        "A,2,B,-1,A,5 | B,4,A,1",
        "i. A,2,B,-1,A,5 / (ii) B,4,A,1",
        "[1] A,2,B,-1,A,5 / E2 = B,4,A,1",
        "> A,2,B,-1,A,5 / – B,4,A,1",
        "state,reward / A,2 / B,-1 / A,5 / terminal,0 / B,4 / A,1 / terminal,0",
        "s,r,sp / A,2,B / B,-1,A / A,5,end / end,0,B / B,4,A / A,1,end",
        "ep,s,r / 1.0,A,2 / 1,B,-1 / １,A,5 / 2,B,4 / 2,A,1",
        ",state,reward / 0,A,2 / 1,B,-1 / 2,A,5 / 0,B,4 / 1,A,1",
        "prev_state,state,reward / A,B,2 / B,A,-1 / A,C,5 / B,A,4 / A,C,1",
        "ep,agent,s,r / 1,0,A,2 / 1,0,B,-1 / 1,0,A,5 / 1,1,B,4 / 1,1,A,1",
        "Monday: A,2,B,-1,A,5 / Tuesday: B,4,A,1",
        "1. A,2,B,-1,A,5 / 2. B,4,A,1",
        "1) A 2 B -1 A 5 / 2) B 4 A 1",
        "(a) A,2,B,-1,A,5 / (b) B,4,A,1",
        "1: A,2,B,-1,A,5 / 2:B,4,A,1",
        "1 A,2,B,-1,A,5 / 2 B,4,A,1",
        "7 A,2,B,-1,A,5 / 9 B,4,A,1",
        "1,A,2,B,-1,A,5 / 2,B,4,A,1",
        "- A,2,B,-1,A,5 / - B,4,A,1",
        "• Episode 1: A,2,B,-1,A,5 / • Episode 2: B,4,A,1",
        "Episodes: / A,2,B,-1,A,5 / B,4,A,1",
        "Homework 3 / A,2,B,-1,A,5 / B,4,A,1",
        "Homework three / A,2,B,-1,A,5 / B,4,A,1",
        "Episode 1 / A,2,B,-1,A,5 / Episode 2 / B,4,A,1",
        "Episode 1: / A,2,B,-1 / A,5 / Episode 2: / B,4,A,1",
        "Episode 1: / A,2 / B,-1 / A,5 / Episode 2: / B,4 / A,1",
        "Episode 1: / A,2 / B,-1 / A,5 / end / Episode 2: / B,4 / A,1 / end",
        "A,2 / B,-1 / A,5 / terminal / B,4 / A,1 / terminal",
        "Step 1: A,2 / Step 2: B,-1 / Step 3: A,5 / Step 1: B,4 / Step 2: A,1",
        "A,2,B,-1,A,5,terminal / B,4,A,1,Terminal.",
        "A,2,B,-1,A,5,C,end / B,4,A,1,C,end",
        "A,2,B,-1,A,5,C (terminal) / B,4,A,1,C (terminal)",
        "A,2,B,-1,A,5; B,4,A,1",
        "A,2;B,-1;A,5;end / B,4;A,1;end",
        "(A,2,B,-1,A,5) / (B,4,A,1)",
        "τ1 = ⟨A,2,B,-1,A,5⟩ / τ2 = ⟨B,4,A,1⟩",
        "{A,2,B,-1,A,5} / {B,4,A,1}",
        "(A,2),(B,-1),(A,5) / (B,4)(A,1)",
        "(A,2) → (B,-1) → (A,5) → end / (B,4) → (A,1) → end",
        "[('A', 2), ('B', -1), ('A', 5)] / [('B', 4), ('A', 1)]",
        "episodes = [ /  [('A', 2), ('B', -1), ('A', 5)], /  [('B', 4), ('A', 1)], / ]",
        '[["A", 2, "B", -1, "A", 5], ["B", 4, "A", 1]]',
        "(A,2,B) (B,-1,A) (A,5,C) / (B,4,A) (A,1,C)",
        "(A,2,B) / (B,-1,A) / (A,5,C) / (B,4,A) / (A,1,C)",
        "(s, r, s') / (A,2,B) / (B,-1,A) / (A,5,C) / (B,4,A) / (A,1,C)",
        "A -> B, 2 / B -> A, -1 / A -> C, 5 / B -> A, 4 / A -> C, 1",
        "A -> B: 2 / B -> A: -1 / A -> C: 5 / B -> A: 4 / A -> C: 1",
        "A,2,B,False / B,-1,A,False / A,5,C,True / B,4,A,False / A,1,C,True",
        "episode state reward / 1 A 2 / 1 B -1 / 1 A 5 / 2 B 4 / 2 A 1",
        "state,reward / A,2 / B,-1 / A,5 /  / B,4 / A,1",
        "state,reward / Episode 1 / A,2 / B,-1 / A,5 / Episode 2 / B,4 / A,1",
        "state,reward / # episode 1 / A,2 / B,-1 / A,5 / # episode 2 / B,4 / A,1",
        "state,reward / A,2 / B,-1 / A,5 / C, / B,4 / A,1 / C,",
        "ep,s,r / 1,A,2 / 1,B,-1 / 1,A,5 / 1,C,nan / 2,B,4 / 2,A,1 / 2,C,-",
        "s,r,done / A,2,0 / B,-1,0 / A,5,1 / C,, / B,4,0 / A,1,0 / C,,1",
        "ep,s,r / 1,A, / 1,B,2 / 1,A,-1 / 1,C,5 / 2,B, / 2,A,4 / 2,C,1",
        "s,r,is_first,is_last / A,2,1,0 / B,-1,0,0 / A,5,0,0 / C,0,0,1 / B,4,1,0 / A,1,0,0 / "
        "C,0,0,1",
        "seed,ep,s,r / 1,1,A,2 / 1,1,B,-1 / 1,1,A,5 / 2,1,B,4 / 2,1,A,1",
        "s,r,s_ / A,2,B / B,-1,A / A,5,C / B,4,A / A,1,C",
        "| **ep** | s | r | / |:-:|---|--:| / | 1 | `A` | 2 | / |1|B|-1| / |1|A|5| / |2|B|4| / "
        "|2|A|1|",
        "ep | s | r / --- | --- | --- / 1 | A | 2 / 1|B|-1 / 1|A|5 / 2|B|4 / 2|A|1",
        [["A", 2, "B", -1, "A", 5, "terminal"], ["B", 4, "A", 1, None]],
        [[("A", 2, "B"), ("B", -1, "A"), ("A", 5, None)], [("B", 4, "A"), ("A", 1, "C")]],
        [("A", 2, "B"), ("B", -1, "A"), ("A", 5, "C"), ("B", 4, "A"), ("A", 1, "C")],
        [zip("ABA", (2, -1, 5), strict=True), zip("BA", (4, 1), strict=True)],
        [
            [{"state": s, "reward": r} for s, r in each]
            for each in (zip("ABA", (2, -1, 5), strict=True), [("B", 4), ("A", 1)])
        ],
    ],
    ids=lambda form: re.sub(r" at 0x\w+", "", str(form)),
)
def test_each_form_gives_the_same_episodes(given):
    assert written(read(given)) == PLAIN


SARS = [
    [("A", "x", 2, "B"), ("B", "y", -1, "A"), ("A", "y", 5, "C")],
    [("B", "y", 4, "A"), ("A", "x", 1, "C")],
]


@pytest.mark.parametrize(
    "given",
    [
        ACTED,
        "(A, x, 2, B, y, -1, A, y, 5, terminal) / (B, y, 4, A, x, 1, terminal)",
        "A; x, 2, B; y, -1, A; y, 5, end / B; y, 4, A; x, 1, end",
        "A -(x, 2)-> B -(y, -1)-> A -(y, 5)-> T / B -(y, 4)-> A -(x, 1)-> T",
        "(A,x,2),(B,y,-1),(A,y,5) / (B,y,4),(A,x,1)",
        "(A,x,B,2),(B,y,A,-1),(A,y,C,5) / (B,y,A,4),(A,x,C,1)",
        "A,x,2,B,y,-1,A,y,5;B,y,4,A,x,1",
        "Episode 1: / A, x, B, +2 / B, y, A, -1 / A, y, C, +5 / Episode 2: / B, y, A, +4 / "
        "A, x, C, +1",
        "A,x,2 / B,y,-1 / A,y,5 /  / B,y,4 / A,x,1",
        "A x 2 B / B y -1 A / A y 5 C / B y 4 A / A x 1 C",
        "s=A, a=x, r=2, s'=B / s=B, a=y, r=-1, s'=A / s=A, a=y, r=5, s'=C / "
        "s=B, a=y, r=4, s'=A / s=A, a=x, r=1, s'=C",
        "state: A action: x reward: 2 / state: B action: y reward: -1 / "
        "state: A action: y reward: 5 /  / state: B action: y reward: 4 / "
        "state: A action: x reward: 1",
        "ep,s,a,r / 1,A,x,2 / 2,B,y,4 / 1,B,y,-1 / 1,A,y,5 / 2,A,x,1",
        "ep,s,a,r / 1,A,, / 1,B,x,2 / 1,A,y,-1 / 1,C,y,5 / 2,B,, / 2,A,y,4 / 2,C,x,1",
        SARS,
        [[step[:3] for step in episode] for episode in SARS],
        [(*step, step[3] == "C") for episode in SARS for step in episode],
        [[Step(s, a, to, r) for s, a, r, to in episode] for episode in SARS],
    ],
    ids=str,
)
def test_actions_are_kept_and_survive_saving(given, tmp_path):
    save_document(Scene.of(environment := read(given)), path := tmp_path / "scene.tdsim")
    assert written(environment) == written(open_document(path).environment) == ACTED
    assert tomllib.loads(path.read_text(encoding="utf-8"))["format"] == 2


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("(15, 7, False), 0, (19, 7, False), 1", "(15, 7, False) 0 (19, 7, False) 1"),
        ("(0,1), -1 / (0, 1), 2, (1,1), 3", "(0,1) -1 / (0,1) 2 (1,1) 3"),
        ("(1,1)-.04 → (1,2)+1", "(1,1) -0.04 (1,2) 1"),
        ("((0,1), up, -1), ((1,1), up, 3)", "(0,1) up -1 (1,1) up 3"),
        ("ep,s,r / 1,(2, 0),1 / 1,(1, 0),2", "(2, 0) 1 (1, 0) 2"),
        ("ep,row,col,r / 1,2,0,-1 / 1,1,0,4", "(2, 0) -1 (1, 0) 4"),
        (
            [[((15, 7, False), 1, 0.0), ((19, 7, False), 0, 1.0)]],
            "(15, 7, False) 1 0 (19, 7, False) 0 1",
        ),
        ([[(0, 1), -1, (1, 1), 2], [(1, 1), 2]], "(0, 1) -1 (1, 1) 2 / (1, 1) 2"),
        ([[(np.array([0, 1]), np.float64(2))]], "(0, 1) 2"),
        ([[(0, 1, -2, 1), (1, 0, -2, 2), (2, 1, 9, 3)]], "0 1 -2 1 0 -2 2 1 9"),
        (
            "State: A, Action: x, Reward: 2, Next State: B / "
            "State: B, Action: y, Reward: 5, Next State: C",
            "A x 2 B y 5",
        ),
        ("# set done=isover / s,r,sp,is over / A,1,B,0 / B,2,A,1", "A 1 B 2"),
        ("A,→,0,B,←,1", "A → 0 B ← 1"),
        ("A,0,1,B,1,5", "A 0 1 B 1 5"),
        ("S1,a,0,S2,a,1 / S2,a,1,D,a,0", "S1 a 0 S2 a 1 / S2 a 1 D a 0"),
        ("A 0,5 B 1,5 / B 1,5", "A 0.5 B 1.5 / B 1.5"),
        ("A,0,B,… / B,1", "A 0 B / B 1"),
        ("A,0,B (cut off) / B,1", "A 0 B / B 1"),
        # Names and layouts that only look like something more.
        ("Class 1,-2,Class 2,-2 / Class 2,1", "Class 1 -2 Class 2 -2 / Class 2 1"),
        ("1. Class,0,2. Pub,1", "1. Class 0 2. Pub 1"),
        ("12:00,1,12:30,2", "12:00 1 12:30 2"),
        ("a->b,0,s+1,1", "a->b 0 s+1 1"),
        ("Game 1,0,Game 2,1 / Game 2,1", "Game 1 0 Game 2 1 / Game 2 1"),
        ("Trial 1,0 / Trial 2,1", "Trial 1 0 / Trial 2 1"),
        ("2 left,0,1 left,1 / 1 left,1", "2 left 0 1 left 1 / 1 left 1"),
        ("s,r / H,0 / T,1 / T,1 / H,0", "H 0 T 1 T 1 H 0"),
        ('"a; b",0,"c: d",1', "a; b 0 c: d 1"),
        ("alpha,0,beta,1,gamma,2", "alpha 0 beta 1 gamma 2"),
        ("H,0,T,1,H,0,T", "H 0 T 1 H 0 T"),
        ("A,1,A", "A 1 A"),
        ("A,1,B / B,2,A", "A 1 B / B 2 A"),
        ("A,0,B,1 / B,0,C,1", "A 0 B 1 / B 0 C 1"),
        ("B,1 / B,1 / B,0", "B 1 / B 1 / B 0"),
        ("A,0,B,0 /  / B,1 / B,0", "A 0 B 0 / B 1 / B 0"),
        ("3,0,4,0,5,1 / 3,0,2,0,1,0", "3 0 4 0 5 1 / 3 0 2 0 1 0"),
        ("1,0,2,0,3,1 / 2,0,3,1", "1 0 2 0 3 1 / 2 0 3 1"),
        ("ep,s,r / 1,A,0 / 1,B,1 / 2,A,0 / 2,C,0", "A 0 B 1 / A 0 C 0"),
    ],
    ids=str,
)
def test_names_are_read_whole(given, meant):
    assert written(read(given)) == meant


@pytest.mark.parametrize(
    ("given", "meanings"),
    [
        ("0,1,-2,1 / 1,0,-2,2 / 2,1,9,3", ["0 1 -2 1 0 -2 2 1 9", "0 1 -2 1 / 1 0 -2 2 / 2 1 9 3"]),
        ("A,1,B / B,2,C", ["A 1 B 2", "A 1 B / B 2 C"]),
        ("A,1 / B,2 /  / B,3", ["A 1 B 2 / B 3", "A 1 / B 2 / B 3"]),
        ([("A", 1), ("B", 2)], ["A 1 B 2", "A 1 / B 2"]),
        ("A,x,1 / B,y,2", ["A x 1 B y 2", "A x 1 / B y 2"]),
        ("1,A,1 / 1,B,2 / 2,B,3", ["A 1 B 2 / B 3", "1 A 1 / 1 B 2 / 2 B 3"]),
        ("Home,1 / home,2", ["Home 1 / Home 2", "Home 1 / home 2"]),
        ("ep,s,r / 1,Pub,1 / 1,pub,2", ["Pub 1 Pub 2", "Pub 1 pub 2"]),
        ("1 A,0,B,1", ["A 0 B 1", "1 A 0 B 1"]),
        ("A,1; B,2", ["A 1 / B 2", "A 1 B 2"]),
        ("A,1,B,2,bed / B,3,bed", ["A 1 B 2 / B 3", "A 1 B 2 bed / B 3 bed"]),
        ("s,r / A,1 / T,0 / B,4 / T,0", ["A 1 / B 4", "A 1 T 0 B 4 T 0"]),
        ("s,r,sp,mask / A,1,B,1 / B,2,A,0 / B,4,A,0", ["A 1 B 2 / B 4", "A 1 B 2 A / B 4 A"]),
        ("s,r,sp,end / A,1,B,no / B,2,A,yes / B,4,A,yes", ["A 1 B 2 / B 4", "A 1 B 2 A / B 4 A"]),
        ("A\t1,250", ["A 1.25", "A 1250"]),
        ("ep,s,r / 1,A,1 / 1,B,2 / 2,B,3 / 1,A,4", ["A 1 B 2 A 4 / B 3", "A 1 B 2 / B 3 / A 4"]),
        ("ep,s,r,sp / 1,A,0,B / 1,B,1,B / 2,B,2,B", ["A 0 B 1 / B 2", "A 0 B 1 B / B 2 B"]),
        (
            "ep,s,r / 1,A,0 / 1,B,3 / 1,C,8 / 2,B,0 / 2,C,2",
            ["A 0 B 3 C 8 / B 0 C 2", "A 3 B 8 / B 2"],
        ),
    ],
    ids=str,
)
def test_what_has_two_readings_is_refused_and_either_can_be_chosen(given, meanings, tmp_path):
    with pytest.raises(Ambiguous, match=r"choose --set \w+=.* or --set") as doubt:
        read(given)
    found = []
    for reading in doubt.value.readings:
        save_document(Scene.of(chosen := read(given, **reading.choices)), tmp_path / "a.tdsim")
        found.append(written(chosen))
        assert written(open_document(tmp_path / "a.tdsim").environment) == found[-1]
    assert {*meanings} <= {*found}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("A -1-> B -2-> end", "may be its sign"),
        ("A,0,B,end / B,1", "line 1"),
        ("A,0,B,1,A,end / B,1", "line 1"),
        ("state,reward / A,1 / B,2 / Total,3", "'Total' looks like a total"),
        ("C,D,E,1 / C,B,A,0", "stands where a reward should"),
        ([([0, 1], [5, 2])], r"zip\(states, rewards\)"),
        ("ep,s,r / 1,A,1 / NaN,B,2", "line 3: the episode is missing"),
        ("A,0,... / B,1", "line 1: to cut an episode off"),
        ("A,x,0,B,y / B,y,1", "line 1: the action 'y' has no reward"),
        ("ep,s,r / 1,A,1 / 1,B, / 2,B,1", "line 3: the reward is missing"),
        ('[{"state": "A", "reward": 1}]', "JSON"),
        ("A," + "9" * 5_000, "not a finite number"),
        ([["A", 10**5_000]], "not a finite number"),
    ],
    ids=range(13),
)
def test_faults_are_named(given, cause):
    with pytest.raises(tdsim.InputError, match=cause):
        read(given)


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("Run 1 A,1,B,2 / Run 2 B,4", "Run 2 B"),
        ("6x A,1,B,2 / 2x A,4", "6x A"),
        ("gamma,0.9 / A,1,B,2", "gamma"),
        ("**B**,1,A,2 / B,4", "**B**"),
        ("A,1 / B,2 / end,0 / B,4", "end"),
        ("ep,s,r / 1,A,1 / 1,terminal,0 / 1,B,4", "terminal"),
        ("ep,s,r / 1,A,1 / 1,Total,1 / 2,B,4 / 2,Total,4", "Total"),
    ],
)
def test_an_implausible_state_name_is_refused_unless_confirmed(given, name, tmp_path):
    with pytest.raises(Ambiguous, match="--set names=states") as doubt:
        read(given)
    assert repr(name) in doubt.value.cause
    save_document(Scene.of(chosen := read(given, names="states")), path := tmp_path / "a.tdsim")
    assert name in chosen.states
    assert written(open_document(path).environment) == written(chosen)


def test_the_books_notation_is_saved_as_format_1(tmp_path):
    for given in ("A, 0, B, 1  # mine / B,1", "ep,s,r,sp,truncated / 1,A,1,end,1"):
        scene = replace(Scene.of(environment := read(given)), panels=OVERVIEW)  # the table is new
        save_document(scene, path := tmp_path / "scene.tdsim")
        assert tomllib.loads(path.read_text())["format"] == 1
        assert written(open_document(path).environment) == written(environment)


@pytest.mark.parametrize(
    ("table", "meant"),
    [
        ({"episodes": "A,1,B\nB,2,C"}, "A 1 B / B 2 C"),
        ({"episodes": "(a,1,b,2\nb,3"}, "(a 1 b 2 / b 3"),
        ({"episodes": "A,1,..."}, "A 1 ..."),
        ({"episodes": "A,1,end", "initial": [1, 2]}, "A 1 end"),
    ],
)
def test_saved_episodes_that_only_make_sense_literally_still_open(table, meant):
    assert written(restore(table)) == meant


def values(path, gamma, **settings):
    environment = tdsim.environment(path, **settings)
    assert read_either(path).states == environment.states
    return dict(zip(environment.states, tdsim.true_values(environment, gamma), strict=True))


@pytest.mark.parametrize(
    "rows",
    [
        ",A,B,C,reward / A,0.5,0.5,0,-1 / B,0,0,1,4 / C,0,0,0,0",
        "A walk / state;R;A;B;C / A;-1;0,5;0,5; / B;4;;;1",
        "| from | A | B | C | Reward | / |--|--|--|--|--| / | A | 1/2 | 1/2 | - | -1 | / "
        "| B | - | - | 1 | 4 |",
        "s,sp,p,r,done / A,A,0.5,-1,0 / A,B,0.5,-1,0 / B,C,1,4,1 / C,A,1,9,0",
        "s,sp,p,r,terminated / A,B,0.5,-1,False / A,A,0.5,-1,False / B,A,1,4,True",
    ],
)
def test_each_form_gives_the_same_process(rows, tmp_path):
    (path := tmp_path / "process.csv").write_text(rows.replace(" / ", "\n"))
    assert values(path, 1) == pytest.approx({"A": 2, "B": 4})


def test_an_unknown_column_of_flags_in_a_process_is_asked_about(tmp_path):
    (path := tmp_path / "process.csv").write_text("s,sp,p,r,over\nA,B,1,1,False\nB,A,1,2,True")
    with pytest.raises(Ambiguous, match="'over' may say where episodes end") as doubt:
        tdsim.environment(path)
    chosen = (tdsim.environment(path, **reading.choices) for reading in doubt.value.readings)
    from_a = [tdsim.true_values(each, 0.5)[0] for each in chosen]
    assert from_a == pytest.approx([2, 1, 8 / 3])


@pytest.mark.parametrize("name", ["CliffWalking", "FrozenLake"])
def test_gymnasiums_table_saved_as_csv_is_worth_the_same(name, tmp_path):
    direct = tdsim.environment(f"gym:{name}")
    table = gymnasium.make(direct.title).unwrapped.P
    rows = [(s, a, *row) for s in table for a in table[s] for row in table[s][a]]
    lines = [",".join(map(str, (number, *row))) for number, row in enumerate(rows)]
    path = tmp_path / "P.csv"
    path.write_text("\n".join([",state,action,prob,next_state,reward,done", *lines]))
    saved = values(path, 0.99)
    assert [saved[s] for s in direct.states] == pytest.approx(tdsim.true_values(direct, 0.99))


def test_a_workbook_is_read_and_its_sheet_can_be_chosen(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "log.xlsx"
    for row in [["episode", "state", "reward", "done"], [1, 3, 1.125, False], [1, 4, 2, True]]:
        book.active.append(row)
    book.save(path)
    assert written(tdsim.read_episodes(path)) == "3 1.125 4 2"
    book.create_sheet("More")["B2"] = "A,0,B,1"
    book.save(path)
    with pytest.raises(Ambiguous, match="--set sheet=More"):
        tdsim.read_episodes(path)
    assert written(tdsim.read_episodes(path, sheet="More")) == "A 0 B 1"
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(tdsim.InputError, match="workbook cannot be read"):
        tdsim.read_episodes(path)


def test_columns_can_be_named_in_settings():
    rows = "game,sum,dealer,payoff / 1,15,7,0 / 1,19,7,1"
    with pytest.raises(tdsim.InputError, match="--set state=COLUMN"):
        read(rows)
    chosen = read(rows, state="sum,dealer", reward="payoff", episode="game")
    assert written(chosen) == "(15, 7) 0 (19, 7) 1"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a." * 20_000 + "a = 1", "dotted parts"),
        ("[" + '"a".' * 10_000 + "a]", "dotted parts"),
        ("seed = " + "9" * 5_000, "400 characters"),
        ("seed = 0x" + "f" * 5_000, "400 characters"),
    ],
    ids=range(4),
)
def test_outsized_toml_is_refused_before_it_is_parsed(line, cause):
    with pytest.raises(tdsim.InputError, match=f"line 3: .*{cause}"):
        parse_document(f"format = 1\n[scene]\n{line}\n")


@pytest.mark.parametrize("huge", ["9" * 5_000, 10**5_000], ids=["text", "integer"])
def test_an_outsized_setting_gets_a_short_refusal(huge):
    walk, learner = tdsim.environment("random-walk"), tdsim.Learner("n-step")
    for call in (
        lambda: tdsim.run(walk, learner, seed=huge),
        lambda: tdsim.run(walk, tdsim.Learner("n-step", n=huge)),
        lambda: tdsim.sweep(walk, learner, n=huge),
        lambda: tdsim.environment("gym:FrozenLake", start=huge),
        lambda: tdsim.from_episodes("A,1", last=huge),
    ):
        with pytest.raises(tdsim.InputError) as refusal:
            call()
        assert len(str(refusal.value)) < 200
