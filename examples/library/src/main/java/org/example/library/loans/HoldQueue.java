package org.example.library.loans;

import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import org.example.library.catalogue.Book;
import org.example.library.members.Member;

public class HoldQueue {
    private static final int PICKUP_DAYS = 7;

    /** {@code readySince} is null while the book is still out. */
    public record Hold(Member member, Book book, LocalDate readySince) {}

    private final Deque<Hold> holds = new ArrayDeque<>();

    /** Reserves a book, and tells the member their position in the queue. */
    public long placeHold(Member member, Book book) {
        holds.addLast(new Hold(member, book, null));
        return holds.stream().filter(hold -> hold.book().equals(book)).count();
    }

    public void expireUncollected(LocalDate today) {
        LocalDate deadline = today.minusDays(PICKUP_DAYS);
        holds.removeIf(hold -> hold.readySince() != null && hold.readySince().isBefore(deadline));
    }

    boolean hasWaiting(Book book) {
        return holds.stream().anyMatch(hold -> hold.book().equals(book));
    }
}
