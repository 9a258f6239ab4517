package org.example.library.members;

import java.time.LocalDate;

public class Member {
    private final int number;
    private final LocalDate born;
    String name;
    String email;
    LocalDate validUntil;

    Member(int number, String name, String email, LocalDate born, LocalDate validUntil) {
        this.number = number;
        this.name = name;
        this.email = email;
        this.born = born;
        this.validUntil = validUntil;
    }

    public int getNumber() {
        return number;
    }

    public String getName() {
        return name;
    }

    public String getEmail() {
        return email;
    }

    public LocalDate getBorn() {
        return born;
    }
}
