"""How much the check takes on, and how it says no."""

from dataclasses import dataclass

from ..ui.words import words

MEGABYTE = 1_000_000
MOST_COLUMNS = 200
MOST_VALUES = 50


class Refused(ValueError):
    """Input that cannot be used. Its text, from content/words/check-files.toml, names the cause and the cure."""

    def __init__(self, key: str, /, **blanks: object) -> None:
        super().__init__(words("check-files").plain(f"refused.{key}", **blanks))
        self.cause = key


@dataclass(frozen=True)
class Limits:
    """`advice` is the key of the sentence that tells someone past a limit what to do."""

    people: int
    links: int
    megabytes: int
    advice: str

    @property
    def link_rows(self) -> int:
        """A file may list each link in both directions, and some of them again."""
        return 3 * self.links

    def enforce(self, limit: str, amount: float, file: str) -> None:
        most = getattr(self, limit)
        if amount > most:
            raise self.refusal(limit, file)

    def refusal(self, limit: str, file: str) -> Refused:
        advice = words("check-files").plain(f"advice.{self.advice}")
        return Refused(f"too_many.{limit}", file=file, most=getattr(self, limit), advice=advice)


IN_BROWSER = Limits(people=20_000, links=500_000, megabytes=60, advice="browser")
IN_COMMAND = Limits(people=200_000, links=5_000_000, megabytes=600, advice="command")
