"""Rewrites the JSON of a study in an earlier format as that of the present one."""

from typing import Any

from basisgui.core.errors import InputError

Record = dict[str, Any]


def from_version_1(record: Record) -> Record:
    """Version 1 had one list of cards for fitting and learning alike; each now gets its own.

    What is not understood is passed on as it is, for the study's own checks to refuse.
    """
    try:
        fitting = dict(record)
        shared: Record = {key: fitting.pop(key) for key in ("view", "table") if key in fitting}
        learning = dict(fitting.pop("learning", {}))
        cards = fitting["cards"]
        fitting["cards"] = [_fit_card(card) for card in cards]
        fitting["source"] = _source(fitting["source"])
        if "table" in shared:
            shared["table"] = _table(shared["table"])
        prediction = {
            "note": learning.pop("note", ""),
            "learning": learning,
            "cards": [_feature_card(card) for card in cards],
        }
    except KeyError as error:
        raise InputError(f"The study is damaged: it has no {error}.") from None
    except (AttributeError, IndexError, TypeError, ValueError):
        raise InputError("The study is damaged: its parts are not as the format says.") from None
    return {"fitting": fitting, "prediction": prediction, **shared}


def _fit_card(old: Record) -> Record:
    """Ridge is now an option in the spec."""
    card = {key: value for key, value in old.items() if key not in ("basis", "ridge", "step_size")}
    ridge = f",ridge={old['ridge']}" if old.get("ridge") else ""
    return card | {"method": old["basis"] + ridge}


def _feature_card(old: Record) -> Record:
    return {key: old[key] for key in ("basis", "step_size", "colour") if key in old}


def _source(old: Record) -> Record:
    """A formula's x and y are now a list of ranges."""
    source = dict(old)
    if source["kind"] == "formula":
        source["ranges"] = [source.pop("x", {}), source.pop("y", {})]
        source["least_inputs"] = 2 if source.pop("surface", False) else 1
    return source


def _table(old: Record) -> Record:
    """A header of numbers was the first row of the columns, and now stands apart."""
    table = dict(old)
    if table.pop("numeric_header", False):
        columns = table["columns"]
        table["header_values"] = [column["values"][0] for column in columns]
        table["columns"] = [column | {"values": column["values"][1:]} for column in columns]
        table["lines"] = table["lines"][1:]
    return table
