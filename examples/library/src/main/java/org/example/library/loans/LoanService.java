package org.example.library.loans;

import java.time.LocalDate;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import org.example.library.LibraryException;
import org.example.library.catalogue.Copy;
import org.example.library.members.Member;

public class LoanService {
    private static final int LOAN_DAYS = 21;
    private static final int MAX_RENEWALS = 2;

    private final List<Loan> loans = new ArrayList<>();
    private final HoldQueue holds;

    public LoanService(HoldQueue holds) {
        this.holds = holds;
    }

    /** Lends a copy to the member who borrows it. */
    public Loan checkOut(Member member, Copy copy, LocalDate today) {
        if (copy.getState() != Copy.State.AVAILABLE) {
            throw new LibraryException("This copy is not available");
        }
        enforceLimit(member, today);
        LocalDate due = today.plusDays(LOAN_DAYS);
        Loan loan = new Loan(member, copy, today, due);
        copy.setState(Copy.State.LENT);
        loans.add(loan);
        return loan;
    }

    public void renew(Loan loan) {
        if (loan.renewals >= MAX_RENEWALS || holds.hasWaiting(loan.copy.getBook())) {
            throw new LibraryException("This loan cannot be renewed");
        }
        loan.renewals++;
        loan.due = loan.due.plusDays(LOAN_DAYS);
    }

    /** Closes the loan of a copy that has come back. */
    public void returnCopy(Loan loan) {
        loan.open = false;
        loan.copy.setState(Copy.State.AVAILABLE);
    }

    private void enforceLimit(Member member, LocalDate today) {
        boolean adult = Period.between(member.getBorn(), today).getYears() >= 18;
        long open = loans.stream().filter(loan -> loan.open && loan.member == member).count();
        if (open >= (adult ? 10 : 5)) {
            throw new LibraryException("Too many open loans");
        }
    }
}
