"""Requirements in another language than the code. The sentences are model-written."""

import json

import pytest

from reqlens.ranking.glossary import in_words_of_code
from reqlens.ranking.vocabulary import Vocabulary
from support.projects import REQUIREMENTS

PAY, SEARCH, REMIND = "FineAccount#pay", "Catalogue#search", "ReminderJob#sendReminders"
TEXTS = {
    "German": (
        "Ein Mitglied kann seine Strafe ganz oder teilweise bezahlen.",
        "Die Katalogsuche findet Bücher nach Titel oder Autor.",
        "Vor dem Fälligkeitsdatum wird eine Erinnerung per E-Mail gesendet.",
    ),
    "French": (
        "Un membre peut payer tout ou partie de son amende.",
        "On peut rechercher dans le catalogue par titre ou par auteur.",
        "Un rappel est envoyé par courriel avant la date d'échéance.",
    ),
    "Russian": (
        "Читатель может оплатить штраф полностью или частично.",
        "Поиск в каталоге по названию или автору.",
        "Перед сроком возврата отправляется напоминание.",
    ),
    "Chinese": (
        "会员可以支付全部或部分罚款。",
        "可以按标题或作者搜索目录。",
        "到期前向会员发送提醒邮件。",
    ),
    "Japanese": (
        "会員は罰金の全額または一部を支払うことができる。",
        "タイトルまたは著者でカタログを検索できる。",
        "期限の前にリマインダーのメールを送信する。",
    ),
    "Korean": (
        "회원은 벌금의 전부 또는 일부를 지불할 수 있다.",
        "제목이나 저자로 카탈로그를 검색할 수 있다.",
        "기한 전에 알림 메일을 전송한다.",
    ),
}


@pytest.mark.parametrize("texts", TEXTS.values(), ids=TEXTS)
def test_english_code_is_suggested(library, trace, texts):
    rows = (json.dumps({"id": f"R{n}", "title": "", "text": t}) for n, t in enumerate(texts))
    (library / "other.jsonl").write_text("\n".join(rows))
    found = trace(library, "--requirements", library / "other.jsonl")
    pairs = {(row["requirement"], row["code"]) for row in found}
    assert pairs >= {("R0", PAY), ("R1", SEARCH), ("R2", REMIND)}


def test_english_stays_as_it_is(library):
    texts = (library / REQUIREMENTS).read_text().split("\n\n")
    texts += ["kubernetes", "Rio de Janeiro has its own time zone in the calendar", ""]
    assert [in_words_of_code(text, Vocabulary.of([])) for text in texts] == texts


def test_a_word_that_the_code_has_is_kept():
    assert in_words_of_code("Benutzer löschen", Vocabulary.of([])) == "user delete"
    assert (
        in_words_of_code("Benutzer löschen", Vocabulary.of(["benutzer"])) == "benutzer user delete"
    )


def test_a_compound_is_taken_apart():
    known = Vocabulary.of(["password", "list"])
    assert in_words_of_code("die Passwortlisten", known).split()[-2:] == ["password", "list"]
