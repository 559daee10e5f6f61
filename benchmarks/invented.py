"""Invented, model-labelled articles of the kinds that the corpora lack, for the bundled models.

In a pattern, [content], <cue> and {source} are labelled, and a capital letter after $ is drawn
from the word lists. Patterns with no brackets teach what is not a quotation.
"""

import re
from random import Random

from benchmarks.corpora import Samples
from sklearn_quote import Quotation

ARTICLES_PER_PATTERN = {"en": 30, "pt": 8}
LISTS = {
    "en": {
        "N": "Irene Walsh|Omar Haddad|Grace Lindqvist|Victor Amadi|Helen Cho|Marcus Bell|Dana Ruiz",
        "R": "a retired teacher|the night porter|a shop owner|one driver|the coach|a local farmer",
        "S": "Nobody warned us about the flood|This street used to be full of children|"
        "We have waited long enough|The old market was the best thing here|It is not about money|"
        "I would do it all again|A school is more than a building|They never answered our letters|"
        "Patience is the hardest lesson|Every vote will be counted|The roof cannot last a year",
        "V": "sighed|snapped|groaned|fumed|retorted|beamed|huffed|sniffed|scoffed|countered|joked",
        "T": "Northern Lights|The Quiet Harbour|A Year Without Rain|Paper Boats|Iron and Salt",
        "K": "Red|Doc|Slim|Buzz|Tiny|Big Joe|Sparky",
        "F": "The council meets again in June.|Entry is free.|Work began last spring.|"
        "About 300 people came.|The hall seats 90.",
    },
    "pt": {
        "N": "Irene Valadão|Otávio Brandão|Graça Lins|Vítor Amado|Lúcia Teles|Marcos Belo",
        "R": "uma professora aposentada|o porteiro|a dona da loja|um motorista|o treinador",
        "S": "Ninguém nos avisou da enchente|Esta rua era cheia de crianças|Já esperámos demais|"
        "Não é uma questão de dinheiro|Eu faria tudo de novo|A escola é mais do que um prédio|"
        "Nunca responderam às nossas cartas|Todos os votos serão contados|O telhado não aguenta",
        "V": "suspirou|resmungou|desabafou|rebateu|disparou|brincou|disse|afirmou|protestou",
        "T": "Luzes do Norte|O Porto Calmo|Um Ano sem Chuva|Barcos de Papel|Ferro e Sal",
        "K": "Ruivo|Magrão|Baixinho|Tico|Faísca",
        "F": "A câmara volta a reunir-se em junho.|A entrada é gratuita.|A obra começou em abril.|"
        "Vieram cerca de 300 pessoas.",
    },
}
PATTERNS = {
    "en": (
        "[“$S.”] — {$N}",
        "$F\n\n[“$S. $S.”] – {$N}, $R\n\n$F",
        "[“$S.”]\n— {$N}",
        "$F\n\n{$N}: [“$S.”]",
        "{$N}, $R, <said>:\n\n[“$S.”]\n\n[“$S,”] {she} <added>.",
        "[“$S,”] <$V> {$N}. [“$S,”] {$N} <$V>.",
        "[“$S,”] <said> {$R}, who goes by “$K.”",
        "[“$S,”] <said> {$R} known to neighbours as “$K.” $F",
        "$N, nicknamed “$K,” opened the shop in 1990. $F",
        "The theatre will stage “$T” in May. $F",
        "The festival is showing “$T” on Friday. $F Her novel “$T” won a prize.",
        "The library will present “$T” three times this week. $F",
        "$N was there.\n\n[“$S. $S.”]\n\n$F",
    ),
    "pt": (
        "[“$S.”] — {$N}",
        "$F\n{$N}: [“$S.”]",
        "{$N}, $R, <disse>:\n\n[“$S.”]\n\n[“$S”], <acrescentou> {ela}.",
        "$F\n[— $S —] <$V> {$R}.",
        "[— $S —] <$V> {$N}. [— $S.]\n$F",
        "$N chegou cedo.\n[— $S.]\n$F",
        "[“$S”], <$V> {$N}. [“$S”], <$V> {$R}.",
        "[“$S”], <disse> {$R}, que todos tratam por “$K”.",
        "$N não disse que a obra vai parar. $F $N nunca afirmou que sairia do cargo.",
        "$F $N não declarou que haverá greve, e não garantiu que o preço vai cair.",
        "$N, conhecido como “$K”, abriu a loja em 1990. $F",
        "O teatro vai apresentar “$T” em maio. $F O cinema mostra “$T” no sábado.",
    ),
}
_ROLES = {"[": "content", "<": "cue", "{": "source"}


def invented_articles(language: str) -> Samples:
    random, X, y = Random(0), [], []
    for pattern in PATTERNS[language] * ARTICLES_PER_PATTERN[language]:
        lists = LISTS[language]
        filled = re.sub(r"\$(\w)", lambda m, ls=lists: random.choice(ls[m[1]].split("|")), pattern)
        text, quotations = _unmarked(filled)
        X.append(text)
        y.append(quotations)
    return X, y


def _unmarked(marked: str) -> tuple[str, list[Quotation]]:
    """Strip the brackets. A role that comes again opens the next quotation, unless it is the
    pattern's last and so goes on with the content."""
    text, groups = "", [dict[str, list[tuple[int, int]]]()]
    pieces = re.split(r"(\[[^]]*]|<[^>]*>|{[^}]*})", marked)
    for place, piece in enumerate(pieces):
        if place % 2:
            role, piece = _ROLES[piece[0]], piece[1:-1]
            if role in groups[-1] and place < len(pieces) - 2:
                groups.append({})
            groups[-1].setdefault(role, []).append((len(text), len(text) + len(piece)))
        text += piece
    return text, [Quotation(**spans) for spans in groups if spans]
