from reqlens.base.settings import Settings
from reqlens.code.java.statements import statements_of
from reqlens.code.loader import load_code
from reqlens.features.agents.excerpts import excerpts


def statements(members):
    text = f"class A {{\n{members}\n}}"
    methods = load_code("A.java", text, Settings()).declarations[1:]
    return [statements_of(each, text.split("\n")) for each in methods]


def test_annotations_and_comments_stay_and_logging_goes():
    assert statements("""
        @Override
        @Post(path = "/a",
              roles = {"x"})
        void send(@Valid({B.class}) B b,
                  int c) throws E {
            LOGGER.debug("Sending {}", b);
            // Only
            // once.
            b.first("http://" + "a") //
             .second(c);
        }
        int one() { return 1; }
        abstract void none();
    """) == [
        ['@Post(path = "/a", roles = {"x"})', "/* Only once. */", 'b.first("http://a").second(c);'],
        ["return 1;"],
        [],
    ]


def test_a_refusal_keeps_its_condition():
    (method,) = statements("""
        @ApiResponse(code = 400)
        void pay(int sum) {
            open();
            if (sum > most) {
                throw new OverdraftException();
            }
        }
    """)
    assert excerpts([method], [10], "Overdrafts are refused.") == [
        "… if (sum > most) { throw new OverdraftException(); }"
    ]


def test_siblings_keep_what_tells_them_apart():
    shared = ["Account account = accounts.load(id);", "account.audit(clock.now(), user);"]
    siblings = [[*shared, f"account.{verb}(amount);", "flush();"] for verb in ("debit", "credit")]
    assert excerpts(siblings, [25, 25], "Money leaves the account.") == [
        "… account.debit(amount); …",
        "… account.credit(amount); …",
    ]
