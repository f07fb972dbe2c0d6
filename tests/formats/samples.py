"""A small sound file of each kind."""

import io
import json
import zipfile

from tests.formats.files import EXPORTS

SKOS = "http://www.w3.org/2004/02/skos/core#"
_WORKS = [
    {"id": 1, "title": "Café culture", "abstract": "They thrive.", "keywords": ["a", "b"]},
    {"id": 2, "title": "Salt", "abstract": "It is wet.", "keywords": ["c"], "year": 2021},
]
_TABLE = 'id,title,abstract,keywords,year\n1,Café,"Wet, and cold.",a; b,2020\n2,Salt,Dry.,c,2021\n'


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def ods_row(*cells, repeats=1):
    """A text stands for a cell that holds it, and a tag for itself."""
    text = '<table:table-cell office:value-type="string"><text:p>%s</text:p></table:table-cell>'
    inner = "".join(cell if cell.startswith("<") else text % cell for cell in cells)
    return f'<table:table-row table:number-rows-repeated="{repeats}">{inner}</table:table-row>'


def ods(*rows):
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{urn}:{name}:1.0"' for name in ("office", "table", "text"))
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{urn}:manifest:1.0"/>',
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Papers">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


PAGE = (
    "<!doctype html>\n<html><head><title>Site</title></head>\n<body><nav>Home</nav><main>"
    '<h1>Café</h1>\n<p class="a">They <b>thrive</b>&#33;<br>Why?</p><!-- x --></main></body></html>'
)
_TEXTS = {
    "a.csv": _TABLE,
    "a.tsv": "id\ttitle\tabstract\n1\tCafé\tWet, and cold.\n2\tSalt\tDry.\n",
    "a.json": json.dumps({"results": _WORKS}, indent=1),
    "a.jsonl": "".join(json.dumps(work) + "\n" for work in _WORKS),
    "a.ris": "TY  - JOUR\nTI  - Café\nAB  - They thrive.\nKW  - a; b\nPY  - 2021\nER  - \n" * 2,
    "a.bib": '@string{j = "Salt"}\n@misc{a,\n title = j # { and $\\alpha$ \\emph{Caf\\\'e}},\n}\n',
    "a.md": "---\ntitle: Café\ntags: [a, b]\ndate: 2021-03-05\n---\n# Sites\n\nThey *thrive*.\n",
    "a.html": PAGE,
    "a.txt": "Cafés thrive near salt marshes.\n\nNobody knows why.\n",
    "a.nxml": '<article xml:lang="en"><front><article-meta>\n<title-group><article-title>Café'
    "</article-title></title-group>\n<pub-date><year>2021</year></pub-date>\n<abstract><p>They "
    "thrive.</p></abstract><kwd-group><kwd>a</kwd></kwd-group></article-meta></front></article>",
}
DOCUMENTS = (
    {name: text.encode() for name, text in _TEXTS.items()}
    | {
        path.name: path.read_bytes()
        for path in sorted(EXPORTS.iterdir())
        if path.stem != "expected"
    }
    | {"a.ods": ods(ods_row("title", "abstract"), ods_row("Café", "They thrive."))}
)
THESAURI = {
    "terms.txt": "Heat pump\nLaw, Roman\nCafé\n",
    "terms.csv": 'id,term,synonyms,broader\n1,Café,,\n2,"Law, Roman",Civil law; Ius,1\n',
    "terms.tsv": "<http://example.org/1>\tCafé\t1.1\n<http://example.org/2>\tOil\t1.2\n",
    "terms.ttl": f"@prefix s: <{SKOS}> .\n@prefix : <http://example.org/> .\n"
    ':a a s:Concept ; s:prefLabel "Café"@en ; s:broader :b .\n:b s:prefLabel "Oil"@en .\n',
    "terms.rdf": '<?xml version="1.0"?>\n<!DOCTYPE r:RDF [<!ENTITY ex "http://example.org/">]>\n'
    f'<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SKOS}">\n'
    '<s:Concept r:about="&ex;a"><s:prefLabel xml:lang="en">Café</s:prefLabel></s:Concept>\n'
    "</r:RDF>",
}
