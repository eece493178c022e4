"""The frame and the style that reports and the scheduler's pages share."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined


def templates(package: str) -> Environment:
    """The package's `templates` folder, beside `page.html`. Every value is escaped."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader(__name__, ".")])
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
