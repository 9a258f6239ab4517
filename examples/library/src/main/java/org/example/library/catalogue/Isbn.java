package org.example.library.catalogue;

import org.example.library.LibraryException;

public record Isbn(String digits) {
    public static Isbn parse(String text) {
        String digits = text.replace("-", "").strip();
        if (!digits.matches("\\d{13}") || !hasValidCheckDigit(digits)) {
            throw new LibraryException("Not a valid ISBN: " + text);
        }
        return new Isbn(digits);
    }

    private static boolean hasValidCheckDigit(String digits) {
        int sum = 0;
        for (int i = 0; i < digits.length(); i++) {
            sum += (digits.charAt(i) - '0') * (i % 2 == 0 ? 1 : 3);
        }
        return sum % 10 == 0;
    }
}
