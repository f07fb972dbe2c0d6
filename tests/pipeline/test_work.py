import pytest

from adagm import Document, KeyphraseGenerator
from adagm.options import Options
from adagm.pipeline.model import Model
from adagm.pipeline.plan import Plan
from adagm.pipeline.scheduler import Request, Scheduler
from adagm.pipeline.work import expected_tokens
from tests.corpus import ABSTRACT, papers


@pytest.mark.parametrize(
    "text",
    [
        ABSTRACT,
        "a,b;",
        "!?()",
        "Тепловые насосы работают и в холодном климате. ",
        "热泵在寒冷地区的效率高于燃气锅炉，并且减少碳排放。",
    ],
)
def test_tokens_are_foreseen_within_a_third(text):
    document = Document(text * (2000 // len(text)))
    tokens = KeyphraseGenerator().generate(document.text).metrics.tokens
    assert expected_tokens(document) == pytest.approx(tokens, rel=1 / 3)


def test_a_long_list_costs_a_long_document_little_more():
    def work_and_phrases(**options):
        plan = Plan.make(Options(**options), model.manifest)
        scheduler = Scheduler(model)
        scheduler.add(request := Request([Document("\n\n".join(paragraphs))], plan))
        assert scheduler.turn() == [request]
        return request.work_done, [phrase.text for phrase in request.outcomes()[0].keyphrases]

    model, paragraphs = Model.load(None, threads=1), [p["abstract"] * 3 for p in papers(120)]
    (narrow, three), (wide, thirty) = work_and_phrases(top_k=3), work_and_phrases(top_k=30)
    assert narrow < wide < 2 * narrow
    assert (len(thirty), thirty[:3]) == (30, three)
