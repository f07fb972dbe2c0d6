"""Made-up papers whose keyphrases a toy model can learn in seconds."""

import json
import random

FIELDS = {
    "renewable energy": ["solar panels", "wind turbines", "heat pumps", "battery storage"],
    "machine learning": [
        "neural networks",
        "decision trees",
        "gradient descent",
        "feature selection",
    ],
    "public health": ["vaccine uptake", "air pollution", "contact tracing", "malaria"],
    "civil engineering": ["bridge corrosion", "reinforced concrete", "soil erosion", "tunnels"],
}
SENTENCES = [
    "We study {} in 12 regions.",
    "The results show that {} can be improved at a low cost.",
    "A new account of {} is given, with some examples.",
    "Earlier work on {} left this question open.",
]

ABSTRACT = (
    "Coastal erosion threatens a third of the sandy beaches on this shore. We combine satellite "
    "imagery with a sediment transport model to map shoreline change over forty years. Sea level "
    "rise explains half of the retreat, and storm surges most of the rest. Beach nourishment "
    "slowed coastal erosion for a decade, whereas salt marshes gave lasting protection."
)
TITLE = "Mapping coastal erosion with satellite imagery"


def papers(count, seed=0):
    rng = random.Random(seed)
    for number in range(count):
        field = rng.choice(sorted(FIELDS))
        topics = rng.sample(FIELDS[field], 2)
        sentences = [rng.choice(SENTENCES).format(t) for t in topics + topics[: rng.randrange(3)]]
        yield {
            "id": f"p{number}",
            "title": f"On {topics[0]}",
            "abstract": " ".join(sentences),
            "keyphrases": [field, *topics],
        }


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
