package org.example.library.catalogue;

import static org.junit.jupiter.api.Assertions.assertThrows;

import org.example.library.LibraryException;
import org.junit.jupiter.api.Test;

class IsbnTest {
    @Test
    void refusesAWrongCheckDigit() {
        assertThrows(LibraryException.class, () -> Isbn.parse("978-0-306-40615-8"));
    }
}
