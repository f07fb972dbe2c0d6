"""Documents written for the tests, by name. Stored answers refer to them: add, and never edit."""

from adagm import Document
from tests.corpus import ABSTRACT, TITLE, papers

_CHAPTERS = [
    "Honey bees live in colonies of up to fifty thousand workers around a single queen. A "
    "beekeeper houses each colony in a hive of wooden boxes, and inspects it every ten days in "
    "spring. The inspection shows whether the queen is laying, whether the colony has room to "
    "store nectar, and whether the workers are preparing to swarm. Beekeeping asks for little "
    "equipment: a veil, a smoker and a flat steel tool to part the frames. It does ask for "
    "patience, since a new colony seldom gives honey in its first year. Most beginners start with "
    "two hives, so that a strong colony can lend brood to a weak one when its queen fails.",
    "The varroa mite is the commonest cause of winter losses. A varroa mite breeds inside sealed "
    "brood cells, where it feeds on the pupa and passes on deformed wing virus. Beekeepers count "
    "mites by rolling three hundred bees in icing sugar, and treat when more than nine fall off. "
    "Oxalic acid works well in midwinter, when the colony has no brood to shelter the mites, and "
    "formic acid reaches under the cappings in late summer. Mites soon resist synthetic "
    "treatments, so these are changed from year to year. Some breeders now select honey bees that "
    "smell an infested cell, open it and carry the pupa out of the hive.",
    "Swarming is how a colony reproduces. When the hive grows crowded, the workers raise new "
    "queens, and the old queen leaves with half of the bees. A swarm hangs from a branch for a "
    "day or two while its scouts compare hollow trees and chimneys. For the beekeeper, swarming "
    "means a lost crop, so swarm control fills the weeks of late spring. The usual remedy is an "
    "artificial swarm: the queen is moved to an empty hive on the old stand, and the brood is "
    "left to rear her successor a few paces away. The flying bees return to the queen, find "
    "plenty of room, and behave as though they had already swarmed.",
    "The honey harvest comes when the bees have capped most of the comb. Uncapped honey holds too "
    "much water, and ferments in the jar. The frames are carried indoors, the wax cappings are "
    "cut off with a warm knife, and the honey is spun out in an extractor. It is then strained "
    "and left to settle for two days. Honey from oilseed rape sets hard within a week, so it is "
    "taken early, whereas heather honey is a jelly that has to be pressed from the comb. The "
    "beekeeper leaves about twenty kilograms in each hive for the winter, or feeds the colony "
    "sugar syrup in its place before the nights turn cold.",
    "Pollination is worth far more than honey. Almond orchards rent hives by the lorry load, and "
    "growers of apples, blueberries and pumpkins all pay for pollination. The journeys spread "
    "disease among honey bees, and a single crop gives them a poor diet. Wild pollinators, such "
    "as bumblebees and mason bees, work in colder weather and often set more fruit for each "
    "visit. Farmers who sow wildflower strips along their fields keep these wild pollinators "
    "through the year, and rent fewer hives. In cities the balance is the other way round: "
    "rooftop hives can outnumber the flowers, and leave the wild bees short of food.",
    "Mead is the oldest use of surplus honey. To make mead, honey is diluted with three parts of "
    "water, and yeast is added. Honey lacks the nitrogen that yeast needs, so the fermentation "
    "stalls unless a nutrient is stirred in during the first days. A dry mead finishes its "
    "fermentation in a month, but tastes harsh until it has aged for a year in glass or oak. Mead "
    "with fruit is called melomel, and mead with spices metheglin. Small producers have revived "
    "the drink, and sell a light, sparkling mead in cans. Most countries tax mead as wine, and "
    "a licence is needed before the first bottle is sold.",
]

TEXTS = {
    "erosion": Document(ABSTRACT, TITLE),
    "heat pumps": Document(
        "We compare air-source heat pumps with gas boilers in 400 homes. Heat pumps cut carbon "
        "emissions by half, and thermal storage lowers peak demand.",
        "Heat pumps in cold climates",
    ),
    "graphs": Document(
        "Graph neural networks (GNNs) struggle with long paths. We add a virtual node and a "
        "spectral positional encoding, and show that GNNs then match transformers on molecular "
        "property prediction with a tenth of the memory.",
        "Long-range message passing in graph neural networks",
    ),
    "trial": Document(
        "Background: Vitamin D deficiency is common in type 2 diabetes. Methods: We randomised 312 "
        "adults to vitamin D or placebo for a year. Results: Insulin resistance and IL-6 did not "
        "differ (p = 0.4). Conclusion: Vitamin D does not improve glycaemic control.",
        "VITAMIN D AND INSULIN RESISTANCE: A RANDOMISED TRIAL",
    ),
    "polymers": Document(
        "Poly(lactic acid) films filled with TiO2 nanoparticles reduce Cr(VI) under sunlight. The "
        "photocatalysis follows first-order kinetics, and poly(lactic acid) survives ten cycles."
    ),
    "code": Document(
        "We moved a C++ trading engine to C# on .NET 8. Garbage collection pauses fell below 1 ms "
        "once object pools replaced allocation, and Node.js now serves the TCP/IP dashboard.",
        "From C++ to C#",
    ),
    "economics": Document(
        "A higher minimum wage raised earnings in border counties without lowering employment. "
        "Restaurants passed the cost on in prices, and labour turnover fell. The minimum wage "
        "narrowed wage inequality most where unions were weak."
    ),
    "pasted": Document(
        "<p>Artiﬁcial reefs offer ﬁsh a refuge from trawl-\ning. We surveyed <i>artificial "
        "reefs</i> near the C&ocirc;te d’Azur and found that species rich\xadness doubled.</p>"
        "<p>Fishermen’s catches rose beside marine protected areas.</p>"
    ),
    "heading": Document(
        "Soil erosion on terraces\nAbandoned terraces lose topsoil in autumn storms, and soil "
        "erosion doubles once their dry stone walls collapse."
    ),
    "title alone": Document("", "Contact tracing and vaccine uptake"),
    "one word": Document("Glaciology"),
    "nothing": Document("it is what it is"),
    "news": Document(
        "A cargo ship leaked 900 tonnes of fuel oil off Cape Breton on Monday, the Coast Guard "
        "said. The oil spill has reached two seabird colonies and closed the lobster fishery. "
        "Crews laid booms across the harbour, but high winds have slowed the clean-up, and the "
        "Coast Guard expects the oil spill to spread.",
        "Oil spill closes lobster fishery",
    ),
    "ticket": Document(
        "Hi, since the last update the mobile app crashes whenever I attach a receipt to an "
        "expense report. I've reinstalled it twice. My expense report is due on Friday, so could "
        "you look at it soon? The log is at https://files.example.org/logs/4471. Thanks!",
        "App crashes when attaching a receipt",
    ),
    "recipe": Document(
        "Soften an onion in olive oil, add red lentils, cumin and vegetable stock, and simmer for "
        "20 minutes. Blend the lentil soup and finish it with lemon juice. 🍋 Lentil soup freezes "
        "well.",
        "Red lentil soup",
    ),
    "product": Document(
        "Waterproof hiking boots with a full-grain leather upper\nCushioned midsole\nRubber "
        "outsole with deep lugs\nThese hiking boots give ankle support on rough trails.",
        "Ridgeline hiking boots",
    ),
    "german": Document(
        "Wärmepumpen ersetzen in Altbauten immer öfter die Gasheizung. Wir messen den "
        "Stromverbrauch von 80 Wärmepumpen und zeigen, dass eine gute Dämmung die Heizkosten "
        "halbiert.",
        "Wärmepumpen im Altbau",
    ),
    "russian": Document(
        "Таяние вечной мерзлоты разрушает дороги и дома в Якутии. Учёные связывают таяние вечной "
        "мерзлоты с изменением климата и предупреждают о выбросах метана.",
        "Вечная мерзлота и изменение климата",
    ),
    "japanese": Document(
        "衛星画像を用いて海岸侵食を調べた。海岸侵食の主な原因は海面上昇と台風である。",
        "衛星画像による海岸侵食の分析",
    ),
    "made-up papers": Document(
        "\n\n".join(
            " ".join(paper["abstract"] for paper in papers(5, seed)) for seed in range(10, 17)
        ),
        "On malaria",
    ),
    "long": Document("\n\n".join(_CHAPTERS), "A year of beekeeping"),
}
