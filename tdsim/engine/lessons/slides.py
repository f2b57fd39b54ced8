"""Works out a slide's numbers, and makes a slide of a lesson's page."""

from tdsim.engine.lessons.context import PageContext
from tdsim.engine.lessons.expressions import evaluate, fill
from tdsim.engine.lessons.pages import Prepared
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.lecture import MOST_CONTROLS, Opening, Slide, Words, as_slide_scene
from tdsim.model.documents.scene import Scene


def filled(words: Words, scene: Scene, result: Scene, simulation: Simulation) -> Words:
    context = PageContext(scene, result, simulation)
    return Words(words.title, fill(words.text, context), fill(words.formula, context))


def steps_of_reveal(slide: Slide, simulation: Simulation) -> int:
    if slide.opening is None or slide.study:
        return 0
    before = simulation.frame(slide.opening.scene).steps_taken
    return simulation.frame(slide.scene).steps_taken - before


def false_slide_claims(slide: Slide, simulation: Simulation) -> list[str]:
    context = PageContext(slide.scene, slide.scene, simulation)
    return [claim for claim in slide.claims if not evaluate(claim, context)]


def slide_of_page(prepared: Prepared, as_left: Scene | None) -> Slide:
    """Keeps a prediction's question, but not the page's prose, which is too long for a slide."""
    page, scene = prepared.page, as_slide_scene(as_left or prepared.result)
    asked = Words(page.title, prepared.prompt)
    opening = Opening(asked, as_slide_scene(prepared.scene)) if prepared.choices else None
    sliders = [each for each in page.controls if each.name != "transport"]
    unchanged = (scene.learners, scene.environment) == (
        page.result.learners,
        page.result.environment,
    )
    controls = tuple(sliders[:MOST_CONTROLS]) if unchanged else ()
    return Slide(Words(page.title), scene, opening, controls=controls)
