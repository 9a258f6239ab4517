package org.example.library.catalogue;

public record Book(Isbn isbn, String title, String author) {}
