import pytest

OWNERS = """\
@RequestMapping("/owners")
class OwnerController {
    @GetMapping("/new")
    String initCreationForm() { return "form"; }

    /** Names are unique. <b>No</b> [exceptions](x). */
    @PreAuthorize("hasRole('VET')")
    @PostMapping(path = {"/new", "/add"})
    String processCreationForm(Owner owner, Errors errors) {
        if (owner.isKnown()) errors.rejectValue("name", "duplicate", "already exists");
        if (owner.isBad()) throw new BadException("<img> *" + owner + " is bad");
        return "saved";
    }

    // ## REQ-9: A note
    @RequestMapping(value = "/{id}", method = RequestMethod.DELETE)
    void remove(int id) { owners.remove(id); }

    void helper() { work(); }
}
"""
TESTS = """\
class OwnerControllerTest {
    @Test void testProcessCreationFormWithBlankName() { check(); }
    @Test @DisplayName("an owner with pets stays")
    void a() { mvc.perform(delete("/owners/" + id)); }
    @Test void unrelated() { check(); }
}
"""


def drafted(project, command):
    assert command("init", "--draft", "--root", project.root).status == 0
    sources = project.sources()
    assert not sources.problems
    requirements = sources.requirements.requirements
    assert {each.status for each in requirements} == {"draft"}
    return {
        each.title: (each.text, [p.end.short_name for p in sources.proposals[each.id]])
        for each in requirements
    }


def test_a_web_application(project, command):
    project.write("src/main/java/OwnerController.java", OWNERS)
    project.write("src/test/java/OwnerControllerTest.java", TESTS)
    found = drafted(project, command)
    assert [*found] == ["Create owner", "Remove owner"]
    text, code = found["Create owner"]
    assert [*filter(None, text.split("\n"))] == [
        "The system shall create an owner.",
        "Names are unique. No [exceptions](x).",
        "Reached by: POST /owners/new; GET /owners/new",
        "Allowed for: the role VET",
        'It can fail with: "name: already exists"; "<img> *… is bad"',
        "Its tests cover: with blank name",
    ]
    assert code == [
        "OwnerController#processCreationForm(Owner,Errors)",
        "OwnerControllerTest#testProcessCreationFormWithBlankName()",
        "OwnerController#initCreationForm()",
    ]
    assert "DELETE /owners/{id}" in found["Remove owner"][0]
    assert "an owner with pets stays" in found["Remove owner"][0]
    assert project.links() == []


@pytest.mark.parametrize(
    ("java", "expected"),
    [
        (
            '@Path("pets") class PetResource { @GET @Path("types") void get() {} }',
            "GET /pets/types",
        ),
        ("class Mailer { @Scheduled(cron = C) void sendDueBills() {} }", "On a schedule, the"),
        ('@WebServlet("/pay") class PayServlet { void doPost(A a, B b) {} }', "POST /pay"),
        (
            'class A { @Operation(summary = "Lists all vets") @Get void x() {} }',
            "shall list all vets.",
        ),
        ("class Base { @POST void add() {} } class CarApi extends Base {}", "It holds for: car"),
        (
            "class Cart { public int addItem(int a) { return a > 0 ? a : 0; } }",
            "shall add a cart item",
        ),
    ],
)
def test_kinds_of_entry_point(project, command, java, expected):
    project.write("A.java", java)
    ((text, _),) = drafted(project, command).values()
    assert expected in text


@pytest.mark.parametrize(
    ("route", "name", "duty"),
    [
        ('@GetMapping("/cities")', "all", "list all cities"),
        ('@GetMapping("/cities")', "readAllCities", "list all cities"),
        ('@GetMapping("/cities")', "getCsv", "list the cities as CSV"),
        ('@GetMapping("/cities")', "findAllByName", "find all cities by name"),
        ('@GetMapping("/cities/{id}")', "one", "show a city"),
        ('@GetMapping("/cities/merged")', "get", "show the merged city"),
        ('@DeleteMapping("/cities/{id}")', "removeById", "remove a city"),
        ('@PatchMapping("/cities/{id}/annex")', "annexCity", "annex a city"),
        ('@PostMapping("/cities")', "signUpCity", "sign up the city"),
        ("", "doGet", "answer requests for “city”"),
        ('@Operation(summary = "Slow. Use sparingly") @GET', "getMap", "Slow. Use sparingly"),
    ],
)
def test_wording(project, command, route, name, duty):
    project.write("A.java", f"class CityJsonController {{ {route} void {name}() {{}} }}")
    ((text, _),) = drafted(project, command).values()
    assert f"{duty}." in [line.removeprefix("The system shall ") for line in text.split("\n")]


def test_a_draft_keeps_its_code_when_its_owner_rewords_it(project, command):
    project.write("src/main/java/OwnerController.java", OWNERS)
    drafted(project, command)
    outcome = command("check", "--root", project.root)
    assert outcome.status == 2
    assert "remove the status from each draft" in outcome.err
    project.edit("requirements.md", "remove an owner", "forget whoever asks for it")
    project.edit("requirements.md", "Status: draft", "")
    accept = ("confirm", "--root", project.root, "--proposed")
    assert "left 1 (REQ-2: it was reworded" in command(*accept).out
    assert command(*accept, "REQ-2").out == "Accepted 1 proposal\n"
    assert project.failures() == []


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"requirements.md": "Mine."}, "exists already"),
        ({"docs/requirements.md": "## R-1: Lock\n"}, "there are requirements already"),
        ({"A.java": '@FeignClient interface A { @GetMapping("/a") void a(); }'}, "no entry point"),
    ],
)
def test_nothing_is_written_in_vain(project, command, files, complaint):
    for path, text in files.items():
        project.write(path, text)
    outcome = command("init", "--draft", "--root", project.root)
    assert outcome.status == 2
    assert complaint in outcome.err
    assert {each.name for each in project.root.iterdir()} == {path.split("/")[0] for path in files}
    assert all((project.root / path).read_text() == text for path, text in files.items())
