"""`adagm serve` with a network that fails or waits when a window holds a certain number of tokens.

Workers import this module again as they spawn, which is how they get the patch.
"""

import os
import time
from multiprocessing.process import BaseProcess
from pathlib import Path

from adagm.cli import main
from adagm.runtime.network import Network

FAILING, WAITING = 13, 17
_encode = Network.encode


def _faulty_encode(self, sources):
    lengths, folder = [len(source.ids) for source in sources], Path(os.environ["FAULTS"])
    with (folder / "batches").open("a") as batches:
        print(*lengths, file=batches)
    if FAILING in lengths:
        raise RuntimeError("a message that quotes the text: Zanzibar")
    while WAITING in lengths and not (folder / "go").exists():
        time.sleep(0.01)
    return _encode(self, sources)


Network.encode = _faulty_encode
BaseProcess.terminate = lambda self: Path(os.environ["FAULTS"], "signalled").touch()

if __name__ == "__main__":
    main()
