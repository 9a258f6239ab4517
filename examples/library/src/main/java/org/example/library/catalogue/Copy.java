package org.example.library.catalogue;

public class Copy {
    public enum State { AVAILABLE, LENT, WITHDRAWN }

    private final Book book;
    private State state = State.AVAILABLE;

    public Copy(Book book) {
        this.book = book;
    }

    public Book getBook() {
        return book;
    }

    public State getState() {
        return state;
    }

    public void setState(State state) {
        this.state = state;
    }
}
