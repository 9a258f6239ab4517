package org.example.library.loans;

import java.time.LocalDate;
import org.example.library.catalogue.Copy;
import org.example.library.members.Member;

public class Loan {
    public final Member member;
    public final Copy copy;
    public final LocalDate start;
    LocalDate due;
    int renewals;
    boolean open = true;

    Loan(Member member, Copy copy, LocalDate start, LocalDate due) {
        this.member = member;
        this.copy = copy;
        this.start = start;
        this.due = due;
    }

    public LocalDate getDue() {
        return due;
    }

    public boolean isOpen() {
        return open;
    }
}
