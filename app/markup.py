"""HTML and SVG as strings. Text is escaped unless it is already `Markup`."""

from collections.abc import Iterable

from markupsafe import Markup, escape

VOID = frozenset({"br", "img", "input"})


def join(*parts: object) -> Markup:
    """Concatenate text, markup and iterables of them. `None` and `False` leave nothing."""
    pieces: list[str] = []
    for part in parts:
        if isinstance(part, Markup):
            pieces.append(part)
        elif isinstance(part, Iterable) and not isinstance(part, str):
            pieces.append(join(*part))
        elif part is not None and part is not False:
            pieces.append(escape(part))
    return Markup("".join(pieces))


def tag(element: str, /, *children: object, **attributes: object) -> Markup:
    """One element. `class_` and `aria_label` become `class` and `aria-label`; `None` and `False` are left out."""
    opening = element
    for key, value in attributes.items():
        if value is None or value is False:
            continue
        opening += " " + key.rstrip("_").replace("_", "-")
        if value is not True:
            opening += f'="{escape(value)}"'
    if element in VOID:
        return Markup(f"<{opening}>")
    return Markup(f"<{opening}>{join(*children)}</{element}>")
