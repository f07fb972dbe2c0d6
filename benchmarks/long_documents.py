"""Is a topic in the last tenth of 5,000 words found?

An abstract's topic is the best phrase that it gets alone. It is put at the end of other abstracts.
"""

from pathlib import Path
from statistics import fmean

import click

from adagm import KeyphraseGenerator
from adagm.cli.flags import PATH, model_flag
from benchmarks.rivals import read_documents

_WORDS = 5000


@click.command()
@click.argument("file", type=PATH)
@model_flag
def main(file: Path, model: Path | None) -> None:
    generator = KeyphraseGenerator(model)
    best, any_of, lengths = [], [], []
    parts: list[str] = []
    for document in read_documents(file):
        parts.append(f"{document.title}. {document.text}")
        if sum(len(part.split()) for part in parts) >= _WORDS:
            own = [
                phrase.key for phrase in generator.generate(parts[-1], include="present").keyphrases
            ]
            found = {phrase.key for phrase in generator.generate("\n\n".join(parts)).keyphrases}
            best.append(bool(found.intersection(own[:1])))
            any_of.append(bool(found.intersection(own)))
            lengths.append(len(found))
            parts = []
    print(
        f"{len(best)} documents, {fmean(lengths):.0f} phrases each. Of the last abstract's phrases,"
    )
    print(f"the best is returned for {fmean(best):.0%} and at least one for {fmean(any_of):.0%}")


if __name__ == "__main__":
    main()
