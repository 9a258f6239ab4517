import gzip
import json

import pytest

from reqlens_encoder.mining.cleaning import Cleaner
from reqlens_encoder.pairs import TRAINING_FILE, VALIDATION_FILE, Pair, read_rows
from support.repositories import commit

CART = """class ShoppingCart {
    /** Adds up the price of every item. Discounts come later. */
    int total() { return sum(items) + shipping(); }
    int shipping() { return weight > 10 ? 9 : 4; }
}"""
MANUAL = """# Paying for an order

The ShoppingCart keeps all that a customer has chosen until the day when the order is paid.
"""


def mined(folder, name=TRAINING_FILE):
    return list(read_rows(folder / name, Pair))


def test_a_repository_gives_javadoc_commit_and_manual_pairs(run, tmp_path):
    shop = tmp_path / "shop"
    commit(shop, "Start", {"Cart.java": CART, "guide.md": MANUAL})
    message = (
        "SHOP-12: Lower postage for heavy parcels\n\nAsked by Ada Byron\nAcked-by: Bo <b@x.org>"
    )
    commit(shop, message, {"Cart.java": CART.replace("9", "7")})
    with_owner = CART.replace("9", "7").replace("{\n", "{ int cart;\n", 1)
    commit(shop, "Give each cart an owner", {"Cart.java": with_owner})
    sweep = {f"T{n}.java": f"class T{n} {{ void go() {{ a(); b({n}); }} }}" for n in range(11)}
    commit(shop, "Put a tool into every corner", sweep)
    run("mine", shop, "--out", tmp_path / "pairs")
    rows = mined(tmp_path / "pairs")
    code = {row.target for row in rows if row.origin == "code"}
    assert len(code) == 3 + 2 * len(sweep)
    # The draw follows a commit's hash, and for the other commit may repeat its `commit` pair.
    assert "Give each cart an owner" in {row.summary for row in rows if row.origin == "file"}
    assert all("shopping cart" in row.target for row in rows if row.origin == "file")
    pairs = [row for row in rows if row.origin not in ("code", "file")]
    assert {pair.origin: (pair.query, pair.target) for pair in pairs} == {
        "javadoc": (
            "adds up the price of every item discounts come later",
            "shopping cart; total; ; sum items shipping",
        ),
        "commit": ("lower postage for heavy parcels asked by", "shopping cart; shipping; ; weight"),
        "prose": (
            "paying for an order",
            "the shopping cart keeps all that a customer has chosen until the day when the order "
            "is paid",
        ),
        "mention": (
            "the keeps all that a customer has chosen until the day when the order is paid",
            "; shopping cart; ; ",
        ),
    }
    assert len(pairs) == 4


def test_resource_bundles_give_translations(run, tmp_path):
    bundles = {
        "ui.properties": "pay=Pay {0} now\nok=OK\n",
        "ui_de.properties": "pay=Jetzt <b>{0}</b> \\u00fcberweisen\nok=OK\nnew=Neu\n",
        "view_it.properties": "Delete\\ user=Elimina utente\n",
        "broken_fr.properties": "Bad\\ escape=\\u12\n",
    }
    commit(tmp_path / "shop", "Start", bundles)
    run("mine", tmp_path / "shop", "--out", tmp_path / "pairs")
    assert [(pair.query, pair.target) for pair in mined(tmp_path / "pairs")] == [
        ("jetzt überweisen", "pay now"),
        ("elimina utente", "delete user"),
    ]


@pytest.mark.parametrize(
    "message",
    [
        "Add a cache\n\nSigned-off-by: Jo Doe <jo@example.org>",
        "Add a cache. Thanks to Jo Doe for the patch.",
        "Add a cache (Émile van Dam)",
        "Fixes #12: Add a cache @jodoe https://example.org/jo",
    ],
)
def test_people_and_tickets_are_dropped(message):
    summary, description = Cleaner(["Émile van Dam", "cache"]).split(message)
    assert (summary.strip(" .()"), description) == ("Add a cache", "")


def test_code_search_net_is_split_by_project_without_duplicates(run, tmp_path):
    def row(repo, name):
        code = f"int {name}() {{ return a + b; }}"
        return json.dumps(
            {"repo": repo, "code": code, "docstring": f"Gives the {name}.\n@return x"}
        )

    rows = [row("a/one", "sum"), row("a/one", "sum"), row("b/two", "sum"), row("b/two", "total")]
    (tmp_path / "java.jsonl.gz").write_bytes(gzip.compress("\n".join(rows).encode()))
    run("mine", tmp_path / "java.jsonl.gz", "--out", tmp_path, "--validation", "b/two")
    assert [(pair.project, pair.query) for pair in mined(tmp_path)] == [("a/one", "gives the sum")]
    assert [pair.name for pair in mined(tmp_path, VALIDATION_FILE)] == ["total"]


def test_confirmed_links_become_pairs_and_suggestions_do_not(run, tmp_path):
    (tmp_path / "requirements.md").write_text("## R-1: Postage\nBy weight.\n## R-2: Total price\n")
    marked = CART.replace("    int shipping", "    // @req R-1\n    int shipping")
    (tmp_path / "Cart.java").write_text(marked)
    run("mine", "--links", tmp_path, "--out", tmp_path / "pairs")
    [pair] = mined(tmp_path / "pairs")
    assert (pair.origin, pair.query, pair.name) == ("link", "postage by weight", "shipping")
