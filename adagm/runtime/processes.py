"""Worker processes that do not outlive a killed parent."""

import os
import threading
from multiprocessing import parent_process


def exit_with_parent() -> None:
    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
