package org.example.library.catalogue;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.example.library.LibraryException;

public class Catalogue {
    private final List<Book> books;
    private final Map<Copy, String> withdrawals = new HashMap<>();

    public Catalogue(List<Book> books) {
        this.books = books;
    }

    public List<Book> search(String query) {
        List<String> words = List.of(query.toLowerCase(Locale.ROOT).split("\\s+"));
        return books.stream()
                .filter(book -> containsAll(book.title() + " " + book.author(), words))
                .toList();
    }

    /** Takes a torn or stained copy out of circulation for good. */
    public void withdraw(Copy copy, String reason) {
        if (reason.isBlank()) {
            throw new LibraryException("Say what the damage is");
        }
        copy.setState(Copy.State.WITHDRAWN);
        withdrawals.put(copy, reason);
    }

    private static boolean containsAll(String text, List<String> parts) {
        return parts.stream().allMatch(text.toLowerCase(Locale.ROOT)::contains);
    }
}
