"""A server with a key, two thesauri, low limits, and a queue that a test can fill."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.server import serving
from tests.commands import until
from tests.service.test_faults import WAITING, total, words

KEY = "open/sesame"
LONGEST_DOCUMENT, MOST_DOCUMENTS, QUEUE_CHARS = 15_000, 5, 30_000
EROSION = "https://example.org/coastal-erosion"


class Guarded:
    def __init__(self, url, folder):
        self.url, self._go = url, folder / "go"

    def requests(self, route, status):
        return total(self.url, "adagm_requests_total", route=route, status=str(status))

    @contextmanager
    def full(self):
        """Admits nothing until the block ends. Blank text takes room, and no work."""
        texts = [words(WAITING), " " * 14_700, " " * 14_700]
        body = {"documents": [{"text": text} for text in texts]}
        self._go.unlink()
        with ThreadPoolExecutor() as pool:
            url, headers = f"{self.url}/keyphrases/batch", {"Authorization": f"Bearer {KEY}"}
            pool.submit(httpx.post, url, json=body, headers=headers, timeout=60)
            try:
                until(lambda: total(self.url, "adagm_queue_depth"))
                yield
            finally:
                self._go.touch()

    def after_a_refusal(self, route, call):
        """The answer to a call that finds the queue full at first."""
        before = self.requests(route, 429)
        with ThreadPoolExecutor() as pool, self.full():
            answer = pool.submit(call)
            until(lambda: self.requests(route, 429) > before or answer.done())
            assert self.requests(route, 429) > before
            self._go.touch()
        return answer.result()


@contextmanager
def guarded_server(folder):
    (folder / "go").touch()
    (folder / "coast.tsv").write_text(
        f"<{EROSION}>\tCoastal erosion\n<https://example.org/marshes>\tSalt marshes\n"
        "<https://example.org/opera>\tOpera\n"
    )
    (folder / "plain.txt").write_text("Coastal erosion\nOpera\n")
    with serving(
        *("--device", "cpu", "--threads", 1, "--stuck-seconds", 600),
        *("--thesaurus", f"coast={folder}/coast.tsv", "--thesaurus", f"plain={folder}/plain.txt"),
        *("--max-document-chars", LONGEST_DOCUMENT, "--max-batch-documents", MOST_DOCUMENTS),
        *("--max-queue-chars", QUEUE_CHARS),
        command=[sys.executable, str(Path(__file__).with_name("faulty_server.py")), "serve"],
        env={"FAULTS": str(folder), "ADAGM_API_KEY": KEY},
    ) as server:
        yield Guarded(server.url, folder)
