"""The bundled models' lists of first names, places and ordinary words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

import faker.providers.person

from benchmarks import corpora
from sklearn_quote.quotes.speakers._lexicon import Gazetteer
from sklearn_quote.quotes.speakers._name_index import unaccented
from sklearn_quote.text import load_language

PLACE_LOCALES = {"en": ("en_US", "en_GB", "en_CA", "en_AU", "en_IN"), "pt": ("pt_BR", "pt_PT")}
PLACE_LISTS = ("countries", "states", "provinces", "counties", "cities", "estados", "distritos")
# Common names of South and East Asia, Africa and the Middle East, where Faker's lists are thin.
MORE_MASCULINE = """
abdoulaye abdullahi abhishek abiy adebayo aditya ajay akash akinwumi alassane amadou amir amit anand
anil ankit anwar arjun arun arvind ashok ashraf ayodele aziz babajide babak babatunde bashar bilal
boubacar chidi chinedu chukwuma cyril daisuke deepak dinesh dmitry dong-hyun efosa ehsan emeka
faisal farhad femi ganesh gautam girish goodluck gopal habib haile hamid hamza hao harish hemant
hiroshi hussein ibrahima idris ikechukwu imran ismail jae-in jair jamal jianguo jinping joko juma
jun kamal karim kayode khaled khalid kiran kofi kojo krishna kwabena kwaku kwame kwesi lwazi mahesh
mahmoud mamadou mandla manish manoj masoud mehdi min-jun mohan moussa muhammadu mukesh mustafa
narendra naresh nasser naveen nawaz nikhil nitin nnamdi obinna olumide olusegun oluwaseun ousmane
pradeep prakash pranab praveen qiang raj rajeev rajesh rajiv rakesh ramesh rashid ravi recep reza
rishi rohit sachin sadiq sandeep sanjay satya sergey shehbaz shinzo siddharth sipho sizwe sundar
sunil suresh takeshi tariq tedros tendai tesfaye thabo themba tuan tunde uhuru vijay vikram vinod
vivek volodymyr waleed walid xiaoping yaw yemi yong yoshihide yusuf ziad
"""
MORE_FEMININE = """
abena adaeze aditi adwoa afua akosua ama amina aminata amrita ananya anita anjali aparna archana
asma ayesha benazir bukola busisiwe chiamaka chimamanda chinwe chioma deepa deepika divya eun-ji
farah fatou fatoumata fen folake funke funmilayo geeta hadiza halima hasina hui ifeoma indira ishita
jacinda ji-woo jyoti kalpana kamala kavita keiko khadija lakshmi latifa lindiwe ling madhuri malala
mamata manisha mariam mariama meena meera mei min-seo nadia nalini nandini nasreen nasrin neha
nirmala nisha nkechi nneka nokuthula nomvula noor nour padma parisa pooja preeti priyanka radhika
rania rashmi rekha ritu rukhsana salma samina samira seema shabnam shilpa shirin shreya sneha sunita
sushma svetlana swati tahira thuli tigist uma wangari wanjiru xiaoli xiulan yan yetunde ying yuko
yulia zahra zainab zanele zeynep
"""
# Trades whose names are commoner as surnames, so that counts do not show them to be ordinary words.
TRADES = "baker barber brewer butcher butler carpenter cook gardener miller porter potter shepherd"
# A name goes with one pronoun if this share of the evidence agrees.
MIN_AGREEMENT = 0.75
WORD = r"[^\W\d_]+(?:-[^\W\d_]+)*"


def is_latin(name: str) -> bool:
    return all("LATIN" in unicodedata.name(letter, "") for letter in name.replace("-", ""))


def faker_first_names(gender: str) -> Iterator[str]:
    """Yield each name once for each of Faker's locales that lists it, also without its accents."""
    for locale in iter_modules(faker.providers.person.__path__):
        provider = import_module(f"faker.providers.person.{locale.name}").Provider
        lists = f"first_names_{gender}", f"first_romanized_names_{gender}"
        names = {name.lower() for each in lists for name in getattr(provider, each, ())}
        yield from {form for name in filter(is_latin, names) for form in (name, unaccented(name))}


def titled_first_names(text: str, titles: tuple[str, ...]) -> Iterator[str]:
    """Yield the first of two capitalised words after a title, as in "a ministra Ana Lobo"."""
    pattern = rf"\b(?:{'|'.join(titles)})\.? ({WORD}) ({WORD})"
    for first, second in set(re.findall(pattern, text)):
        if first.istitle() and second.istitle():
            yield first.lower()


def endings(names: set[str], others: set[str]) -> tuple[str, ...]:
    """List the last three letters that several of `names` have, and hardly any of the others."""
    own, rival = (Counter(name[-3:] for name in each) for each in (names, others))
    return tuple(sorted(end for end, count in own.items() if count >= 5 + 5 * rival[end]))


def places(language: str) -> set[str]:
    """List the last word of the name of each country, state and large town."""
    found = set()
    for locale in PLACE_LOCALES[language]:
        provider = import_module(f"faker.providers.address.{locale}").Provider
        for entry in (entry for each in PLACE_LISTS for entry in getattr(provider, each, ())):
            name = entry if isinstance(entry, str) else entry[-1]
            found.add(re.findall(WORD, name.partition(" (")[0].lower())[-1])
    return found


@cache
def build_gazetteer(code: str) -> Gazetteer:
    language = load_language(code)
    training = corpora.news(code, "train")[0] + corpora.quotations(code, "train")[0]
    text = "\n".join(training + corpora.news(code, "unlabelled")[0])
    # Only a capital after a word in lower case shows a name.
    capitalised = Counter(re.findall(rf"(?<=[a-z] )(?=[A-ZÀ-Ý])({WORD})", text))
    counts = Counter(re.findall(WORD, text.replace("-", " ")))
    ordinary = {
        word
        for word, count in counts.items()
        if word.islower() and count > 1 and 2 * count > capitalised[word.capitalize()]
    }
    ordinary |= set(TRADES.split()) if code == "en" else set()
    he = Counter([*faker_first_names("male"), *titled_first_names(text, language.masculine_titles)])
    she = Counter(faker_first_names("female"))
    she.update(titled_first_names(text, language.feminine_titles))
    he.update(MORE_MASCULINE.split())
    she.update(MORE_FEMININE.split())
    place_words = places(code) - {*language.masculine_names, *language.feminine_names}
    names = {name for name in he | she if len(name) > 2} - ordinary - place_words
    masculine = {name for name in names if he[name] >= MIN_AGREEMENT * (he[name] + she[name])}
    feminine = {name for name in names if she[name] >= MIN_AGREEMENT * (he[name] + she[name])}
    lists = masculine, feminine, names - masculine - feminine, place_words - ordinary, ordinary
    texts = ("\n".join(sorted(words)) for words in lists)
    return Gazetteer(*texts, endings(masculine, feminine), endings(feminine, masculine))
