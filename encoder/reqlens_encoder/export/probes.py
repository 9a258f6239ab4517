"""Requirements and methods of unrelated products, to measure what "no match" looks like.

The requirement and the method of one row belong together. All other combinations do not.
"""

from reqlens.base.settings import Settings
from reqlens.code.loader import load_code
from reqlens.embedding.text import code_text, prose_text

_ROWS = (
    ("The greenhouse opens its vents when the air gets too warm.",
     "ClimateControl", "void openVents(Sensor s) { if (s.temperature() > limit) motor.open(); }"),
    ("A passenger can choose a seat during check-in. Seats beside an exit are for adults only.",
     "SeatMap", "/** Gives a free seat to a traveller. */ Seat assign(Passenger passenger, int row)"
     " { if (isExitRow(row)) requireAdult(passenger); return seats.take(row); }"),
    ("Overtime pay",
     "Payroll", "Money overtime(Timesheet sheet) { return rate.times(sheet.hours() - WEEK); }"),
    ("The player shall shuffle a playlist without repeating a song until all have been played.",
     "PlayQueue", "Track next() { if (left.isEmpty()) refill(); return left.remove(random()); }"),
    ("As a cook I want to scale a recipe to a number of guests, so that I buy the right amounts.",
     "Recipe", "List<Ingredient> scaledTo(int servings) { return ingredients.stream()"
     ".map(each -> each.multiply(servings / portions)).toList(); }"),
    ("Lock an account after five failed attempts to sign in.",
     "LoginGuard", "/** Counts a wrong password. */ void recordFailure(User user)"
     ' { if (++user.failures >= MAX) { user.lock(); log.warn("locked out"); } }'),
    ("Elevator overload. The doors must stay open and a buzzer must sound while the weight in the"
     " cabin exceeds its rated load. Travel resumes once the load has dropped.",
     "Cabin", "boolean mayDepart() { return scale.kilograms() <= capacity && doors.closed(); }"),
    ("Detect checkmate and stalemate after every move.",
     "ChessBoard", "Outcome outcome(Colour side) { return legalMoves(side).isEmpty()"
     " ? (inCheck(king(side)) ? MATE : DRAW) : PLAYING; }"),
    ("The warehouse reorders an article when its stock falls below the minimum.",
     "Inventory", "void replenish(Item item) { if (item.quantity() < item.threshold())"
     " supplier.purchase(item.sku(), item.batchSize()); }"),
    ("Uploaded photos get a thumbnail.",
     "ImageResizer", "/** Shrinks a picture and keeps its aspect ratio. */ BufferedImage"
     " preview(BufferedImage source, int width) { return draw(source, width, height(width)); }"),
    ("A teacher can see the average grade of a class for each term, and print it as a report.",
     "Gradebook", "double meanMark(Course course, Semester semester) { return"
     " students(course).mapToDouble(student -> student.score(semester)).average(); }"),
    ("If the connection drops, the client shall reconnect, waiting longer after each attempt.",
     "SocketLink", "@Override public void onClose(IOException cause) throws InterruptedException"
     " { Thread.sleep(backoff *= 2); connect(host, port); }"),
    ("Parking costs nothing for the first quarter of an hour.",
     "Garage", "long fee(Ticket ticket) { return max(0, ticket.minutes() - GRACE) * tariff; }"),
    ("The editor underlines misspelt words and offers corrections from the chosen dictionary.",
     "SpellChecker", "List<String> suggest(String word) { return lexicon.near(word, 2); }"),
    ("Each member may vote once. The ballot is secret, and the result is published only after the"
     " poll has closed.",
     "Election", "void cast(Voter voter, Candidate choice) { if (!voted.add(voter.id()))"
     ' throw new IllegalStateException("already voted"); tally.increment(choice); }'),
    ("Warn of storms",
     "Forecast", "boolean isSevere() { return windSpeed > GALE || pressure.isFallingFast(); }"),
    ("An insurance claim above the adjuster's authority needs the approval of a supervisor.",
     "ClaimDesk", "/** Passes large damages up the chain. */ void escalate(Claim claim)"
     " { if (claim.amount().exceeds(policy.limit())) manager.review(claim); }"),
    ("The telescope shall follow a star as the earth turns.",
     "Mount", "void track(Coordinates target) { slew(target.azimuth(now()), target.altitude()); }"),
    ("Old backups are compressed, and deleted after ninety days.",
     "Archive", "private void prune(Path folder) throws IOException { for (Path file :"
     " Files.list(folder)) if (age(file) > retention) Files.delete(file); else zip(file); }"),
    ("The watch counts the runner's steps and estimates the calories burnt during a workout.",
     "Pedometer", "int energy() { return (int) (strides * bodyMass * EFFORT); }"),
)  # fmt: skip


def probe_texts() -> tuple[list[str], list[str]]:
    """The prose and the code, as the encoder sees them."""
    prose = []
    code = []
    for requirement, owner, method in _ROWS:
        file = load_code(f"{owner}.java", f"class {owner} {{\n{method}\n}}", Settings())
        prose.append(prose_text(requirement))
        code.append(code_text(file.declarations[1]))
    return prose, code
