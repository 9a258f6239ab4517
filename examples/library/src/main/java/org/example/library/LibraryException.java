package org.example.library;

/** A refusal that the desk shows as it is. */
public class LibraryException extends RuntimeException {
    public LibraryException(String message) {
        super(message);
    }
}
