package org.example.library.notices;

import java.time.LocalDate;
import java.util.List;
import org.example.library.loans.Loan;

public class ReminderJob {
    private final Mailer mailer;

    public ReminderJob(Mailer mailer) {
        this.mailer = mailer;
    }

    /** Runs every morning. */
    public void sendReminders(List<Loan> loans, LocalDate today) {
        for (Loan loan : loans) {
            if (loan.isOpen() && loan.getDue().equals(today.plusDays(3))) {
                mailer.send(loan.member.getEmail(), "Due soon", letter(loan));
            }
        }
    }

    private String letter(Loan loan) {
        return "Dear %s, please bring back \"%s\" by %s."
                .formatted(loan.member.getName(), loan.copy.getBook().title(), loan.getDue());
    }
}
