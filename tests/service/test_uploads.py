"""The limits on a file that is opened in the page."""

import pytest

from adagm.errors import InputError
from service.uploads import MOST_RECORDS, read_upload


@pytest.mark.parametrize(
    ("name", "content", "seconds", "cause"),
    [
        ("../a b.csv", b"text\n" + b"Heat pumps\n" * (MOST_RECORDS + 1), 60, "over 2,000 records"),
        ("picture.png", b"\x89PNG" + bytes(100), 60, "a binary file"),
        ("note.txt", b"Heat pumps", 0, "could not be read within 0 s"),
    ],
    ids=["long", "binary", "slow"],
)
def test_a_file_is_refused_with_its_cause(name, content, seconds, cause):
    with pytest.raises(InputError, match=cause):
        read_upload(content, name, None, seconds)
