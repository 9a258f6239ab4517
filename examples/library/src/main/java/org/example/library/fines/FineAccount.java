package org.example.library.fines;

import java.util.List;
import org.example.library.LibraryException;

public class FineAccount {
    public record Receipt(int paid, int remaining) {}

    private final List<String> auditLog;
    private int balance;

    public FineAccount(int balance, List<String> auditLog) {
        this.balance = balance;
        this.auditLog = auditLog;
    }

    public Receipt pay(int cents) {
        if (cents <= 0 || cents > balance) {
            throw new LibraryException("The payment must be between one cent and the balance");
        }
        balance -= cents;
        return new Receipt(cents, balance);
    }

    public void waive(String librarian) {
        auditLog.add(librarian + " waived " + balance + " cents");
        balance = 0;
    }
}
