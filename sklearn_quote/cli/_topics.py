"""sklearn-quote topics"""

from enum import StrEnum
from typing import Annotated

import typer
from rich.console import Console

from sklearn_quote.archive._aliases import Aliases
from sklearn_quote.archive._topics import quoted_by_topic
from sklearn_quote.batch._extraction import Extraction
from sklearn_quote.cli._inputs import (
    Archive,
    EncodingOption,
    HeaderOption,
    IdColumnOption,
    InputsArgument,
    SheetOption,
    TextColumnOption,
)
from sklearn_quote.cli._options import DeviceOption, EncoderOption, LanguageOption, ModelOption
from sklearn_quote.cli._results import AliasesOption
from sklearn_quote.cli._streams import open_results
from sklearn_quote.cli._summary import summarised
from sklearn_quote.datasets._aliases import read_aliases
from sklearn_quote.datasets._jsonl import json_line
from sklearn_quote.datasets.articles._formats import Options
from sklearn_quote.report._topic_and_error_tables import topic_table


class TopicFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


def topics(
    inputs: InputsArgument,
    n_topics: Annotated[
        int, typer.Option("--topics", min=1, metavar="N", help="How many topics to look for.")
    ] = 8,
    language: LanguageOption = None,
    model: ModelOption = None,
    output_format: Annotated[
        TopicFormat,
        typer.Option("--format", case_sensitive=False, help="jsonl lists every speaker."),
    ] = TopicFormat.TABLE,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    encoding: EncodingOption = None,
    encoder: EncoderOption = None,
    device: DeviceOption = None,
    aliases: AliasesOption = None,
    sheet: SheetOption = None,
    header: HeaderOption = None,
) -> None:
    """Group articles by topic, and count who is quoted on each."""
    archive = Archive(inputs, Options(text_column, id_column, encoding, sheet, header))
    table = read_aliases(aliases) if aliases else None
    Aliases(table)  # refuses a circle now, and not after the extraction
    extraction = Extraction(language, model, encoder=encoder, device=device)
    with summarised(archive, extraction) as summary:
        articles = list(archive)
        found = quoted_by_topic(
            [article.text for article in articles],
            [quotations for _, quotations in summary.counting(extraction.run(articles))],
            n_topics=n_topics,
            language=extraction.language,
            aliases=table,
        )
        with open_results(None) as stream:
            if output_format is TopicFormat.TABLE:
                Console(file=stream).print(topic_table(found))
            else:
                for topic in found:
                    ids = [articles[position].id for position in topic.articles]
                    print(json_line(topic._asdict() | {"articles": ids}), file=stream)
