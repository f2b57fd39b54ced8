import pytest

from tdsim.files.course import find_lecture, find_lesson, find_page
from tdsim.files.saved.documents import open_document, open_lesson, parse_document, save_document
from tdsim.model.errors import InputError

HEAD = 'format = 2\n[lecture]\ntitle = "T"\n[[lecture.slides]]\n'
WALK = 'title = "A"\nscene = { environment = { name = "random-walk" } }\n'


def test_a_saved_lecture_opens_with_the_same_slides(tmp_path):
    lecture = open_document(find_lecture("prediction"))
    save_document(lecture, path := tmp_path / "copy.tdsim")
    assert [vars(s) for s in open_document(path).slides] == [vars(s) for s in lecture.slides]


def test_a_bare_page_keeps_its_title_and_its_prediction():
    [slide] = parse_document(HEAD + 'page = "7.2"').slides
    page = open_lesson(find_lesson("7")).pages[1]
    assert slide.opening == ((page.title, page.question.prompt, ""), page.scene)
    assert slide.scene == page.result


@pytest.mark.parametrize(
    ("slide", "cause"),
    [
        ('page = "7.99"', r"slides\[1\]: page: lesson 7 has pages 1 to \d+, not 99"),
        ('page = "7"', "such as '5.4'"),
        ('title = "A"', "environment is missing"),
        ('text = "A"', "title is missing"),
        (WALK + "result = { steps = 1 }", "result needs a question"),
        (WALK + "study = {}", "a slide with a study has no"),
        (WALK + 'controls = ["gamma", "seed", "1.alpha"]', "room for 2, not 3"),
    ],
)
def test_a_mistake_is_named(slide, cause):
    with pytest.raises(InputError, match=cause):
        parse_document(HEAD + slide)


def test_a_page_is_named_by_its_lesson_and_its_number():
    assert find_page("5.4") == find_page("race.4") == (find_lesson("race"), 4)
    assert find_page("5") == (find_lesson("race"), None)
