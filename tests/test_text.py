import random
import subprocess
import sys

import pytest

from reqlens.base.problems import InputError
from reqlens.base.text import decode

SENTENCES = {
    "cp1252": "Nach fünf Fehlversuchen wird das Konto für eine Stunde gesperrt.",
    "cp1250": "Po pěti neúspěšných pokusech o přihlášení se účet na hodinu uzamkne.",
    "cp1254": "Beş başarısız giriş denemesinden sonra kullanıcı hesabı bir saat kilitlenir.",
    "cp1251": "После пяти неудачных попыток учётная запись блокируется на час.",
    "shift_jis": "ログインに五回失敗すると、アカウントは一時間ロックされます。",
    "gbk": "连续五次登录失败后，用户的账户将被锁定一个小时。",
}
METHOD = "  /** Returns the number of failed attempts. */\n  int failures() { return 5; }\n"


def java(comment):
    return f"class Lock {{\n{METHOD * 300}  // {comment}\n{METHOD}}}\n"


@pytest.mark.parametrize("encoding", SENTENCES)
def test_a_legacy_encoding_is_detected_in_prose_and_from_one_comment(encoding):
    for text in (f"## REQ-1\n\n{SENTENCES[encoding]}\n", java(SENTENCES[encoding])):
        assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize(
    "words", ["@author Zamarreño", "è", "©", "20 °C", "m³", "äöü", "“5 €”", "Café\x1a"]
)
def test_a_few_western_letters_are_windows_1252(words):
    for text in (words, java(words)):
        assert decode(text.encode("cp1252")) == text


def test_the_named_encoding_wins_over_detection():
    data = SENTENCES["cp1250"].encode("cp1250")
    assert decode(data, "koi8-r") == data.decode("koi8-r")


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", ["", "class A {}\n", "// Größe 貸出\nclass A {}\n"])
def test_unicode_wins_over_the_named_encoding(saved_as, text):
    assert decode(text.encode(saved_as), "koi8-r") == text


def test_bytes_that_do_not_fit_the_named_encoding_are_read_as_western():
    assert decode(b"// \x81 \xe9\r\nclass A {}", "shift_jis") == "// \ufffd é\nclass A {}"


def test_a_stray_nul_does_not_make_text_binary():
    assert decode(java("\0").encode()) == java("\0")


@pytest.mark.parametrize("encoding", ["", "cp1250"])
@pytest.mark.parametrize(
    "data", [b"\0\0\0", b"\0\1\0\2", random.Random(0).randbytes(50_000)], ids=len
)
def test_binary_data_is_refused(data, encoding):
    with pytest.raises(InputError, match=r"^is binary"):
        decode(data, encoding)


def test_utf_8_does_not_import_the_detector():
    script = "import sys, reqlens.base.text as t; t.decode(b'\\xc3\\xa9'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "reqlens.base.text" in modules
    assert "chardet" not in modules
