import pytest
from hypothesis import given
from hypothesis import strategies as st

from adagm import Document
from adagm.bundle.manifest import Bundle
from adagm.options import Options
from adagm.pipeline.plan import Plan
from adagm.pipeline.scheduler import Request
from service.backlog import Backlog, Charge
from service.problems import Refusal, problem_of
from service.settings import Settings

PLAN = Plan.make(Options(), Bundle.open().manifest)
SHORT, BOOK = "Sandy beaches erode. " * 50, "word " * 200_000


def backlog_at(tokens_a_second, **settings):
    backlog = Backlog(Settings(max_wait_seconds=1, **settings))
    for _ in range(9):
        backlog.time(tokens_a_second, 1)
    return backlog


def add(backlog, *texts):
    documents = list(map(Document, texts))
    admitted = Request(documents, PLAN), Charge.of(documents, PLAN, 640)
    backlog.add(*admitted)
    return admitted


def room_for(backlog, text):
    for count in range(10_000):
        try:
            add(backlog, text)
        except Refusal:
            return count
    return None


def retry_after(backlog, text):
    with pytest.raises(Refusal) as refusal:
        add(backlog, text)
    return int(problem_of(refusal.value).headers()["Retry-After"])


@pytest.mark.parametrize(("speed", "room"), [(2_100, 11), (20_100, 101)])
def test_a_second_of_work_is_admitted_at_the_measured_speed(speed, room):
    assert room_for(backlog_at(speed), SHORT) == room


def test_by_default_three_quarters_of_a_second_is_admitted():
    backlog = Backlog(Settings())
    backlog.time(201_000, 10)
    assert room_for(backlog, SHORT) == 76


def test_one_pause_does_not_close_the_door():
    backlog = backlog_at(20_100)
    backlog.time(200, 60)
    assert room_for(backlog, SHORT) == 101


def test_punctuation_is_charged_by_its_tokens():
    assert room_for(backlog_at(20_100), "a,b;" * 150) == 34
    assert room_for(backlog_at(20_100), "beach " * 100) == 202


@pytest.mark.parametrize("texts", [[BOOK], ["a,b;" * 250_000], [SHORT * 7] * 256])
def test_a_lone_large_request_is_admitted_however_slow_and_keeps_no_short_one_out(texts):
    backlog = backlog_at(2_000)
    add(backlog, *texts)
    assert room_for(backlog, SHORT) == 7


def test_retry_after_is_the_time_that_the_work_in_the_way_has_left():
    backlog = backlog_at(10_000)
    request, _ = add(backlog, BOOK)
    assert retry_after(backlog, BOOK) == 20
    request.work_done = 60_000
    assert retry_after(backlog, BOOK) == 14
    request.work_done = 150_000
    add(backlog, BOOK)  # both now make the deadline
    assert retry_after(backlog, SHORT) == 25  # but they fill the queue's characters


@given(st.lists(st.text(max_size=5000), max_size=20))
def test_what_is_removed_leaves_nothing_behind(texts):
    backlog = backlog_at(10**9)
    for admitted in [add(backlog, text) for text in texts]:
        backlog.remove(*admitted)
    assert backlog.wait == backlog.chars == 0


@pytest.mark.parametrize(
    ("texts", "options"),
    [
        ([BOOK], {"top_k": 10}),
        ([SHORT] * 256, {"top_k": 60}),
        ([SHORT] * 256, {"include": "absent"}),
        ([BOOK[:550_000]], {"decoder": "sibling"}),
    ],
    ids=["book", "long lists", "absent", "sibling"],
)
def test_what_release_0_1_0_admitted_still_fits(texts, options):
    documents, plan = list(map(Document, texts)), Plan.make(Options(**options), PLAN.manifest)
    backlog = Backlog(Settings())
    backlog.add(Request(documents, plan), charge := Charge.of(documents, plan, 640))
    assert backlog.chars == charge.chars > sum(map(len, texts))


def test_small_slow_turns_between_full_ones_do_not_shrink_the_queue():
    backlog = backlog_at(20_000)
    for _ in range(5):
        backlog.time(20_000, 1)
        backlog.time(200, 0.05)
    assert room_for(backlog, SHORT) == room_for(backlog_at(20_000), SHORT)
